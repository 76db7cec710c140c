#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kachel/gpu/pipeline.h"

namespace kachel {

/// Names one variant of the renderer's shaders.
struct ShaderChoice {
    std::string_view vertex;  ///< Empty: a triangle over the viewport.
    std::string_view fragment;
    std::vector<std::string> defines;

    ShaderChoice& define(std::string_view name, bool wanted = true);
    ShaderChoice& define_as(std::string_view name, int value);
    ProgramDesc program() const;
};

}  // namespace kachel
