#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kachel/gpu/resources.h"

namespace kachel::vulkan {

/// What one stage exchanges with the outside.
struct Reflection {
    struct Variable {
        std::string name;
        uint32_t location = 0;
    };
    struct Resource {
        std::string name;  ///< A block goes by the name of its type.
        uint32_t set = 0;
        uint32_t binding = 0;
        uint32_t size = 0;                   ///< Of a block.
        std::optional<TextureType> texture;  ///< Empty for a block.
    };

    std::vector<Variable> inputs;  ///< Those that it reads.
    std::vector<Variable> outputs;
    std::vector<Resource> resources;  ///< Those that it reads.
    bool reads_instance_index = false;
};

/// Takes the compiler's output, which it trusts to be well formed.
Reflection reflect(const std::vector<uint32_t>& spirv);

}  // namespace kachel::vulkan
