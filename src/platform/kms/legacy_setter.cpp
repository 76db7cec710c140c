#include "platform/kms/mode_setter.h"

namespace kachel::kms {
namespace {

class LegacySetter final : public ModeSetter {
public:
    LegacySetter(const Node& card, uint32_t crtc) : card_(card), crtc_(crtc) {}

    int set_mode(uint32_t connector, const Timings& timings, uint32_t framebuffer) override {
        Timings copy = timings;
        return -card_.drm().ModeSetCrtc(card_.fd(), crtc_, framebuffer, 0, 0, &connector, 1, &copy);
    }

    int flip(uint32_t framebuffer, std::optional<Rect> /*damage*/, Ticket ticket) override {
        // libdrm's wrapper would cut the ticket to the size of a pointer.
        drm_mode_crtc_page_flip request{crtc_, framebuffer, DRM_MODE_PAGE_FLIP_EVENT, 0, ticket};
        return card_.drm().Ioctl(card_.fd(), DRM_IOCTL_MODE_PAGE_FLIP, &request) == 0 ? 0 : errno;
    }

    int turn_off() override { return -card_.drm().ModeSetCrtc(card_.fd(), crtc_, 0, 0, 0, nullptr, 0, nullptr); }

private:
    const Node& card_;
    uint32_t crtc_;
};

}  // namespace

std::unique_ptr<ModeSetter> make_legacy_setter(const Node& card, const Route& route) {
    return std::make_unique<LegacySetter>(card, route.crtc);
}

}  // namespace kachel::kms
