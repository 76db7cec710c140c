#include "layer/programs.h"

#include <string>
#include <vector>

#include "layer/queries.h"

namespace kachel::doctor::layer {
namespace {

using Inputs = std::vector<ProgramInput>;
using Kind = ProgramInput::Kind;

std::optional<Kind> kind_of_uniform(GLenum type) {
    const auto is_in = [type](GLenum first, GLenum last) { return type >= first && type <= last; };
    if (is_in(GL_IMAGE_2D, GL_UNSIGNED_INT_IMAGE_CUBE_MAP_ARRAY)) return Kind::Image;
    const bool is_sampler = is_in(GL_SAMPLER_2D, GL_SAMPLER_2D_SHADOW) ||
                            is_in(GL_SAMPLER_2D_ARRAY, GL_SAMPLER_CUBE_SHADOW) ||
                            is_in(GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_BUFFER) ||
                            is_in(GL_SAMPLER_CUBE_MAP_ARRAY, GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY) ||
                            is_in(GL_SAMPLER_2D_MULTISAMPLE, GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY) ||
                            type == GL_SAMPLER_EXTERNAL_OES || type == GL_SAMPLER_EXTERNAL_2D_Y2Y_EXT;
    return is_sampler ? std::optional(Kind::Sampler) : std::nullopt;
}

GLint property(GLuint program, GLenum name) {
    return queried(KACHEL_REAL(glGetProgramiv), program, name);
}

struct Variable {
    std::string name;
    GLint size = 0;
    GLenum type = 0;
};

std::vector<Variable> variables(GLuint program, PFNGLGETACTIVEATTRIBPROC get, GLenum count, GLenum max_length) {
    std::vector<Variable> all(size_t(property(program, count)));
    std::string name(size_t(property(program, max_length)) + 1, '\0');
    for (GLuint index = 0; index < all.size(); ++index) {
        GLsizei length = 0;
        get(program, index, GLsizei(name.size()), &length, &all[index].size, &all[index].type, name.data());
        all[index].name = name.substr(0, size_t(length));
    }
    return all;
}

void add_attributes(GLuint program, Inputs& inputs) {
    for (const Variable& attribute :
         variables(program, KACHEL_REAL(glGetActiveAttrib), GL_ACTIVE_ATTRIBUTES, GL_ACTIVE_ATTRIBUTE_MAX_LENGTH)) {
        const GLint location = KACHEL_REAL(glGetAttribLocation)(program, attribute.name.c_str());
        // Built-in inputs have none.
        if (location >= 0)
            inputs.push_back({Kind::Attribute, attribute.type, location, ProgramInput::hash_of(attribute.name)});
    }
}

void add_samplers_and_images(GLuint program, Inputs& inputs) {
    for (const Variable& uniform :
         variables(program, KACHEL_REAL(glGetActiveUniform), GL_ACTIVE_UNIFORMS, GL_ACTIVE_UNIFORM_MAX_LENGTH)) {
        const std::optional<Kind> kind = kind_of_uniform(uniform.type);
        if (!kind || uniform.name.empty()) continue;
        const std::string array = uniform.name.substr(0, uniform.name.back() == ']' ? uniform.name.rfind('[') : -1);
        for (GLint element = 0; element < uniform.size; ++element) {
            const std::string name = element == 0 ? uniform.name : array + '[' + std::to_string(element) + ']';
            const GLint location = KACHEL_REAL(glGetUniformLocation)(program, name.c_str());
            if (location < 0) continue;
            inputs.push_back({*kind, uniform.type, location, queried(KACHEL_REAL(glGetUniformiv), program, location)});
        }
    }
}

void add_uniform_blocks(GLuint program, Inputs& inputs) {
    const GLint count = property(program, GL_ACTIVE_UNIFORM_BLOCKS);
    for (GLint index = 0; index < count; ++index) {
        const GLint binding = queried(KACHEL_REAL(glGetActiveUniformBlockiv), program, index, GL_UNIFORM_BLOCK_BINDING);
        inputs.push_back({Kind::UniformBlock, 0, index, binding});
    }
}

void add_storage_blocks(GLuint program, Inputs& inputs) {
    const GLint count =
        queried(KACHEL_REAL(glGetProgramInterfaceiv), program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES);
    const GLenum wanted = GL_BUFFER_BINDING;
    for (GLint index = 0; index < count; ++index) {
        const GLint binding = queried(KACHEL_REAL(glGetProgramResourceiv), program, GL_SHADER_STORAGE_BLOCK, index, 1,
                                      &wanted, 1, nullptr);
        inputs.push_back({Kind::StorageBlock, 0, index, binding});
    }
}

void describe(Context& context, GLuint program) {
    const bool is_linked = KACHEL_REAL(glIsProgram)(program) && property(program, GL_LINK_STATUS);
    Inputs inputs;
    if (is_linked) {
        add_attributes(program, inputs);
        add_samplers_and_images(program, inputs);
        if (context.version >= 30) add_uniform_blocks(program, inputs);
        if (context.version >= 31) add_storage_blocks(program, inputs);
    }
    context.errors.discard();
    const uint64_t words[program_note::Count] = {program, is_linked};
    write_record(Call::ProgramNote, words, as_bytes(inputs));
}

/// Returns whether it was undescribed.
bool set_undescribed(ShareGroup& group, GLuint program, bool is_undescribed) {
    if (!is_undescribed && !group.has_undescribed_programs.load()) return false;
    const std::lock_guard lock(group.mutex);
    const bool was_undescribed = group.undescribed_programs.erase(program) != 0;
    if (is_undescribed) group.undescribed_programs.insert(program);
    group.has_undescribed_programs.store(!group.undescribed_programs.empty(), std::memory_order_release);
    return was_undescribed;
}

}  // namespace

void note_used_program(Context& context, GLuint program) {
    if (set_undescribed(*context.group, program, false)) describe(context, program);
}

void note_linked_program(Context& context, GLuint program) {
    if (program == 0) return;
    set_undescribed(*context.group, program, true);
    if (GLuint(queried(KACHEL_REAL(glGetIntegerv), GL_CURRENT_PROGRAM)) == program) note_used_program(context, program);
}

void forget_program(Context& context, GLuint program) {
    set_undescribed(*context.group, program, false);
}

}  // namespace kachel::doctor::layer
