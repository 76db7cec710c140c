#include "state/context.h"

namespace kachel::doctor {

bool Blending::replaces() const {
    return !is_enabled ||
           (source_color == GL_ONE && source_alpha == GL_ONE && destination_color == GL_ZERO &&
            destination_alpha == GL_ZERO && color_equation == GL_FUNC_ADD && alpha_equation == GL_FUNC_ADD);
}

bool Context::has_extension(std::string_view name) const {
    return extensions.find(' ' + std::string(name) + ' ') != std::string::npos;
}

}  // namespace kachel::doctor
