#include "gpu/vulkan/programs.h"

#include <algorithm>

#include "base/fail.h"
#include "gpu/vulkan/compiler.h"
#include "gpu/vulkan/reflection.h"

namespace kachel::vulkan {
namespace {

constexpr const char* kMaking = "making a program";

/// OpenGL ES matches varyings by name and Vulkan by location, so they must agree in both.
Result<void> check_varyings(const ProgramDesc& desc, const Reflection& vertex, const Reflection& fragment) {
    for (const Reflection::Variable& input : fragment.inputs) {
        const auto feeds_it = [&](const auto& out) { return out.name == input.name && out.location == input.location; };
        if (std::none_of(vertex.outputs.begin(), vertex.outputs.end(), feeds_it))
            return link_error(desc, fmt::format("the vertex shader has no VARYING({}) {}", input.location, input.name));
    }
    return {};
}

Result<void> add_inputs(ProgramCode& code, const ProgramDesc& desc, const ShaderText& text, const Reflection& stage,
                        VkShaderStageFlags flag) {
    for (const Reflection::Resource& resource : stage.resources) {
        const auto declared = std::find_if(text.bindings().begin(), text.bindings().end(), [&](const auto& binding) {
            return binding.name == resource.name && binding.group == int(resource.set) &&
                   binding.slot + (binding.is_texture ? kFirstTextureBinding : 0) == int(resource.binding);
        });
        if (declared == text.bindings().end()) return undeclared_input_error(desc);
        GroupInputs& group = code.groups[declared->group];
        std::vector<ProgramInput>& inputs = resource.texture ? group.textures : group.blocks;
        auto input =
            std::find_if(inputs.begin(), inputs.end(), [&](const auto& i) { return i.slot >= declared->slot; });
        if (input == inputs.end() || input->slot != declared->slot)
            input = inputs.insert(input, ProgramInput{{declared->group, declared->slot, 0, resource.name}});
        input->size = std::max(input->size, resource.size);
        input->stages |= flag;
        input->type = resource.texture.value_or(TextureType::Flat);
    }
    return {};
}

Result<Owned<VkShaderModule>> make_module(Context& context, const std::vector<uint32_t>& spirv,
                                          const ShaderFile& file) {
    const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, as_bytes(spirv).size(),
                                        spirv.data()};
    KACHEL_ASSIGN(Owned<VkShaderModule> module,
                  context.make(context.vk().CreateShaderModule, context.vk().DestroyShaderModule, info, kMaking));
    context.label(VK_OBJECT_TYPE_SHADER_MODULE, module.as_number(), file.name);
    return module;
}

}  // namespace

Result<ProgramCode> build_code(const Driver& driver, const ProgramDesc& desc) {
    KACHEL_ASSIGN(const auto vertex_text, ShaderText::assemble(desc, ShaderStage::Vertex, ShaderDialect::Vulkan));
    KACHEL_ASSIGN(const auto fragment_text, ShaderText::assemble(desc, ShaderStage::Fragment, ShaderDialect::Vulkan));
    KACHEL_ASSIGN(Spirv spirv, compile(desc, vertex_text, fragment_text, driver.spirv_cache));
    const Reflection vertex = reflect(spirv.vertex);
    const Reflection fragment = reflect(spirv.fragment);
    KACHEL_TRY(check_varyings(desc, vertex, fragment));

    ProgramCode code{std::move(spirv.vertex), std::move(spirv.fragment)};
    KACHEL_TRY(add_inputs(code, desc, vertex_text, vertex, VK_SHADER_STAGE_VERTEX_BIT));
    KACHEL_TRY(add_inputs(code, desc, fragment_text, fragment, VK_SHADER_STAGE_FRAGMENT_BIT));
    for (const Reflection::Variable& input : vertex.inputs) {
        if (input.location >= kMaxVertexAttributes)
            return invalid("{}: attribute {} is not below {}", desc.vertex.name, input.location, kMaxVertexAttributes);
        code.attributes |= 1U << input.location;
    }
    code.reads_instance_index = vertex.reads_instance_index;

    size_t blocks = 0;
    for (const GroupInputs& group : code.groups) blocks += group.blocks.size();
    if (const uint32_t limit = driver.properties.limits.maxDescriptorSetUniformBuffersDynamic; blocks > limit) {
        return fail(ErrorCode::Unsupported, "{} and {} have {} uniform blocks; this driver takes {}", desc.vertex.name,
                    desc.fragment.name, blocks, limit);
    }
    return code;
}

Result<void> realize(Gpu& gpu, ProgramRecord& program) {
    Context& context = gpu.context();
    ProgramRecord::Live& live = program.live;
    KACHEL_ASSIGN(live.vertex, make_module(context, program.code.vertex, program.desc.vertex));
    KACHEL_ASSIGN(live.fragment, make_module(context, program.code.fragment, program.desc.fragment));
    for (int group = 0; group < kMaxBindGroups; ++group) {
        KACHEL_ASSIGN(live.set_layouts[group], gpu.descriptors().layout_for(program.code.groups[group]));
        for (const ProgramInput& texture : program.code.groups[group].textures) {
            if ((texture.stages & VK_SHADER_STAGE_VERTEX_BIT) != 0) gpu.note_sampling_in_vertex_shader();
        }
    }
    const VkPipelineLayoutCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, kMaxBindGroups,
                                          live.set_layouts.data()};
    KACHEL_ASSIGN(live.layout,
                  context.make(context.vk().CreatePipelineLayout, context.vk().DestroyPipelineLayout, info, kMaking));
    return {};
}

}  // namespace kachel::vulkan
