#include "render/motion.h"

namespace kachel {

Result<BufferHandle> MotionHistory::previous_instances(Device& device, Queue& queue, const SceneState& scene,
                                                       const DrawList& list) {
    if (scene.motion_version <= version_ || list.items().empty()) return list.instances();
    const size_t bytes = list.items().size() * sizeof(Instance);
    if (!instances_) {
        KACHEL_ASSIGN(instances_, device.create_buffer({BufferUsage::Vertex, bytes, "previous instances"}));
    }
    if (auto* out = static_cast<Instance*>(queue.map_replacing(instances_, bytes))) {
        for (const uint32_t item : list.items()) {
            const bool was_there = item < serials_.size() && serials_[item] == scene.items[item].serial;
            *out++ = {was_there ? world_[item] : scene.world[item]};
        }
        queue.unmap(instances_);
    }
    return instances_.handle();
}

Span<const Vec4> MotionHistory::previous_poses(const SceneState& scene) const {
    return scene.pose_version > version_ && scene.pose_layout_version <= version_ ? poses_ : Span<const Vec4>();
}

void MotionHistory::remember(const SceneState& scene, const View& view, bool drawn) {
    was_moving_ =
        drawn && view_projection_ && (*view_projection_ != view.view_projection || scene.motion_version > version_);
    if (scene.motion_version > version_) world_ = scene.world;
    if (scene.pose_version > version_) poses_ = scene.poses;
    if (scene.structure_version > version_) {
        serials_.clear();
        for (const SceneState::Item& item : scene.items) serials_.push_back(item.visible ? item.serial : 0);
    }
    view_projection_ = view.view_projection;
    version_ = scene.version;
}

Result<TextureHandle> PoseTexture::update(Device& device, Queue& queue, const SceneState& scene,
                                          Span<const Vec4> previous) {
    if (scene.poses.empty()) return TextureHandle();
    if (version_ == scene.pose_version && previous.empty()) return slots_[current_].texture.handle();

    texels_ = scene.poses;
    texels_.insert(texels_.end(), previous.begin(), previous.end());
    const Size size = data_texture_size(texels_.size());
    texels_.resize(size.area());
    current_ = (current_ + 1) % slots_.size();
    Slot& slot = slots_[current_];
    if (slot.size.width < size.width || slot.size.height < size.height) {
        TextureDesc desc{size, Format::RGBA32F};
        desc.label = "poses";
        KACHEL_ASSIGN(slot.texture, device.create_texture(desc));
        slot.size = size;
    }
    queue.write_texture({slot.texture}, Rect::covering(size), as_bytes(texels_));
    version_ = scene.pose_version;
    return slot.texture.handle();
}

}  // namespace kachel
