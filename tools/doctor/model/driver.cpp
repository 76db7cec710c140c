#include "model/driver.h"

#include "model/generic.h"
#include "model/state_tracker.h"

namespace kachel::doctor {
namespace {

/// Every profile has the first few of these.
constexpr std::string_view kExtensions[] = {
    "GL_EXT_discard_framebuffer",
    "GL_KHR_texture_compression_astc_ldr",
    "GL_EXT_multisampled_render_to_texture",
    "GL_EXT_shader_framebuffer_fetch",
    "GL_EXT_multisampled_render_to_texture2",
    "GL_EXT_shader_framebuffer_fetch_non_coherent",
    "GL_EXT_texture_compression_astc_decode_mode",
    "EGL_KHR_partial_update",
};

struct Driver {
    std::string_view profile;
    MakeDriver make;
    size_t extensions;
};

constexpr Driver kGeneric{"generic", nullptr, 4};
constexpr Driver kMesaDrivers[] = {
    {"panfrost", make_panfrost, 8},
    {"freedreno", make_freedreno, 6},
    {"v3d", make_v3d, 2},
};

const Driver& driver_of(const GpuProfile& profile) {
    for (const Driver& driver : kMesaDrivers) {
        if (driver.profile == profile.name) return driver;
    }
    return kGeneric;
}

}  // namespace

std::unique_ptr<Observer> make_driver_model(const GpuProfile& profile, PassObserver& passes) {
    const MakeDriver make = driver_of(profile).make;
    return make ? std::make_unique<StateTracker>(make, passes) : make_generic_model(passes);
}

Span<const std::string_view> extensions_of(const GpuProfile& profile) {
    return {kExtensions, driver_of(profile).extensions};
}

}  // namespace kachel::doctor
