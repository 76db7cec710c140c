#include <array>

#include "platform/kms/mode_setter.h"
#include "platform/kms/properties.h"

namespace kachel::kms {
namespace {

/// An atomic commit on the stack. libdrm's allocates several times for each.
class Commit {
public:
    /// Skips a property that the object lacks.
    void set(uint32_t object, const Properties& properties, std::string_view name, uint64_t value) {
        const uint32_t property = properties.id(name);
        if (property == 0) return;
        KACHEL_ASSERT(count_ < kCapacity, "too many properties in one commit");
        objects_[count_] = object;
        properties_[count_] = property;
        values_[count_++] = value;
    }

    int submit(const Node& card, uint32_t flags, Ticket ticket = 0) const {
        std::array<uint32_t, kCapacity> one_each{};
        one_each.fill(1);
        drm_mode_atomic request{};
        request.flags = flags;
        request.count_objs = count_;
        request.objs_ptr = reinterpret_cast<uintptr_t>(objects_.data());
        request.count_props_ptr = reinterpret_cast<uintptr_t>(one_each.data());
        request.props_ptr = reinterpret_cast<uintptr_t>(properties_.data());
        request.prop_values_ptr = reinterpret_cast<uintptr_t>(values_.data());
        request.user_data = ticket;
        return card.drm().Ioctl(card.fd(), DRM_IOCTL_MODE_ATOMIC, &request) == 0 ? 0 : errno;
    }

private:
    static constexpr uint32_t kCapacity = 64;  // A mode takes 15, and the kernel allows a card 32 connectors.

    std::array<uint32_t, kCapacity> objects_{};
    std::array<uint32_t, kCapacity> properties_{};
    std::array<uint64_t, kCapacity> values_{};
    uint32_t count_ = 0;
};

class AtomicSetter final : public ModeSetter {
public:
    AtomicSetter(const Node& card, uint32_t crtc, uint32_t plane)
        : card_(card), crtc_(crtc), plane_(plane), crtc_properties_(card, crtc), plane_properties_(card, plane) {}

    int set_mode(uint32_t connector, const Timings& timings, uint32_t framebuffer) override {
        uint32_t mode_blob = 0;
        if (card_.drm().ModeCreatePropertyBlob(card_.fd(), &timings, sizeof(timings), &mode_blob) != 0) return errno;
        Commit commit;
        detach_connectors(commit, connector);
        const Properties properties(card_, connector);
        commit.set(connector, properties, "CRTC_ID", crtc_);
        commit.set(connector, properties, "link-status", DRM_MODE_LINK_STATUS_GOOD);
        commit.set(crtc_, crtc_properties_, "MODE_ID", mode_blob);
        commit.set(crtc_, crtc_properties_, "ACTIVE", 1);
        const uint64_t width = timings.hdisplay;
        const uint64_t height = timings.vdisplay;
        const std::pair<const char*, uint64_t> plane_values[] = {{"FB_ID", framebuffer},
                                                                 {"CRTC_ID", crtc_},
                                                                 {"rotation", DRM_MODE_ROTATE_0},
                                                                 {"SRC_X", 0},
                                                                 {"SRC_Y", 0},
                                                                 {"SRC_W", width << 16},
                                                                 {"SRC_H", height << 16},
                                                                 {"CRTC_X", 0},
                                                                 {"CRTC_Y", 0},
                                                                 {"CRTC_W", width},
                                                                 {"CRTC_H", height}};
        for (const auto& [name, value] : plane_values) commit.set(plane_, plane_properties_, name, value);
        const int error = commit.submit(card_, DRM_MODE_ATOMIC_ALLOW_MODESET);
        card_.drm().ModeDestroyPropertyBlob(card_.fd(), mode_blob);  // The CRTC has its own reference.
        return error;
    }

    int flip(uint32_t framebuffer, std::optional<Rect> damage, Ticket ticket) override {
        Commit commit;
        commit.set(plane_, plane_properties_, "FB_ID", framebuffer);
        const uint32_t clips = damage ? make_clips(*damage) : 0;
        if (clips != 0) commit.set(plane_, plane_properties_, "FB_DAMAGE_CLIPS", clips);
        const int error = commit.submit(card_, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT, ticket);
        if (clips != 0) card_.drm().ModeDestroyPropertyBlob(card_.fd(), clips);
        return error;
    }

    int turn_off() override {
        Commit commit;
        detach_connectors(commit);
        commit.set(crtc_, crtc_properties_, "MODE_ID", 0);
        commit.set(crtc_, crtc_properties_, "ACTIVE", 0);
        commit.set(plane_, plane_properties_, "FB_ID", 0);
        commit.set(plane_, plane_properties_, "CRTC_ID", 0);
        return commit.submit(card_, DRM_MODE_ATOMIC_ALLOW_MODESET | DRM_MODE_ATOMIC_NONBLOCK);
    }

private:
    /// 0 if the plane takes no clips, or the kernel refuses them: the whole plane then counts as new.
    uint32_t make_clips(Rect damage) const {
        if (plane_properties_.id("FB_DAMAGE_CLIPS") == 0) return 0;
        const drm_mode_rect clip{damage.x, damage.y, damage.x + damage.width, damage.y + damage.height};
        uint32_t blob = 0;
        return card_.drm().ModeCreatePropertyBlob(card_.fd(), &clip, sizeof(clip), &blob) == 0 ? blob : 0;
    }

    /// The console may have cloned this CRTC to several connectors.
    void detach_connectors(Commit& commit, uint32_t except = 0) const {
        for (const uint32_t connector : connector_ids(card_)) {
            const Properties properties(card_, connector);
            if (connector != except && properties.value("CRTC_ID") == crtc_)
                commit.set(connector, properties, "CRTC_ID", 0);
        }
    }

    const Node& card_;
    uint32_t crtc_;
    uint32_t plane_;
    Properties crtc_properties_;
    Properties plane_properties_;
};

}  // namespace

std::unique_ptr<ModeSetter> make_atomic_setter(const Node& card, const Route& route) {
    return std::make_unique<AtomicSetter>(card, route.crtc, route.plane.id);
}

}  // namespace kachel::kms
