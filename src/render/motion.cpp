#include "render/motion.h"

namespace kachel {
namespace {

/// Brings a copy of something that each item has up to date, from the changes since `version` if `log` has them all.
template <class Value, class Read>
void catch_up(std::vector<Value>& copy, const SceneState& scene, const ItemLog& log, uint64_t version, Read read) {
    copy.resize(scene.items.size());
    if (log.reaches_back_to(version))
        return log.for_each_since(version, [&](uint32_t item) { copy[item] = read(item); });
    for (size_t item = 0; item < copy.size(); ++item) copy[item] = read(item);
}

}  // namespace

Result<BufferHandle> MotionHistory::previous_instances(Device& device, Queue& queue, const SceneState& scene,
                                                       const DrawList& list) {
    if (scene.motion_version <= last_.version || list.items().empty()) return list.instances();
    const size_t bytes = list.items().size() * sizeof(Instance);
    if (!instances_) {
        KACHEL_ASSIGN(instances_, device.create_buffer({BufferUsage::Vertex, bytes, "previous instances"}));
    }
    if (auto* out = static_cast<Instance*>(queue.map_replacing(instances_, bytes))) {
        for (const uint32_t item : list.items()) {
            const bool was_there = item < last_.serials.size() && last_.serials[item] == scene.items[item].serial;
            *out++ = {was_there ? last_.world[item] : scene.world[item]};
        }
        queue.unmap(instances_);
    }
    return instances_.handle();
}

Span<const Vec4> MotionHistory::previous_poses(const SceneState& scene) const {
    return scene.pose_version > last_.version && scene.pose_layout_version <= last_.version ? last_.poses
                                                                                            : Span<const Vec4>();
}

void MotionHistory::remember(const SceneState& scene, const View& view, bool drawn) {
    std::swap(last_, before_);
    const bool camera_moved = before_.view_projection.value_or(view.view_projection) != view.view_projection;
    last_.was_moving = drawn && before_.version > 0 && (camera_moved || scene.motion_version > before_.version);
    if (scene.motion_version > last_.version)
        catch_up(last_.world, scene, scene.moved, last_.version, [&](size_t item) { return scene.world[item]; });
    if (scene.pose_version > last_.version) last_.poses = scene.poses;
    if (scene.structure_version > last_.version) {
        catch_up(last_.serials, scene, scene.restructured, last_.version,
                 [&](size_t item) { return scene.items[item].visible ? scene.items[item].serial : 0; });
    }
    last_.view_projection = view.view_projection;
    last_.version = scene.version;
    can_rewind_ = true;
}

void MotionHistory::rewind() {
    if (std::exchange(can_rewind_, false)) std::swap(last_, before_);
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
