#include "model/driver.h"

#include "model/generic.h"

namespace kachel::doctor {

std::unique_ptr<Observer> make_driver_model(const GpuProfile& /*profile*/, PassObserver& passes) {
    return make_generic_model(passes);
}

Span<const std::string_view> extensions_of(const GpuProfile& /*profile*/) {
    static constexpr std::string_view kUsual[] = {"GL_EXT_multisampled_render_to_texture", "GL_EXT_discard_framebuffer",
                                                  "GL_EXT_shader_framebuffer_fetch"};
    return kUsual;
}

}  // namespace kachel::doctor
