#include "gpu/gles/programs.h"

#include <algorithm>

#include "base/fail.h"
#include "gpu/shader_text.h"

namespace kachel::gles {
namespace {

GLint parameter(PFNGLGETSHADERIVPROC get, GLuint object, GLenum name) {
    GLint value = 0;
    get(object, name, &value);
    return value;
}

std::string info_log(PFNGLGETSHADERIVPROC get, PFNGLGETSHADERINFOLOGPROC get_log, GLuint object) {
    std::string log(parameter(get, object, GL_INFO_LOG_LENGTH), '\0');
    GLsizei length = 0;
    get_log(object, GLsizei(log.size()), &length, log.data());
    log.resize(length);
    return log;
}

/// The shader lives as long as the program that it is attached to.
GLuint attach_shader(const Gl& gl, GLuint program, GLenum stage, const ShaderText& shader) {
    const GLuint name = gl.CreateShader(stage);
    const char* text = shader.text().c_str();  // One string: PowerVR's compiler fails on several.
    gl.ShaderSource(name, 1, &text, nullptr);
    gl.CompileShader(name);
    gl.AttachShader(program, name);
    gl.DeleteShader(name);
    return name;
}

Result<void> check_compiled(const Gl& gl, GLuint name, const ShaderText& shader, const ShaderFile& file) {
    if (parameter(gl.GetShaderiv, name, GL_COMPILE_STATUS) != GL_FALSE) return {};
    return shader.compile_error(file, info_log(gl.GetShaderiv, gl.GetShaderInfoLog, name));
}

Result<void> compile_and_link(const Gl& gl, const ProgramRecord& program, const ShaderText& vertex,
                              const ShaderText& fragment) {
    const ProgramDesc& desc = program.desc;
    const GLuint vertex_name = attach_shader(gl, program.name, GL_VERTEX_SHADER, vertex);
    const GLuint fragment_name = attach_shader(gl, program.name, GL_FRAGMENT_SHADER, fragment);
    gl.LinkProgram(program.name);
    if (parameter(gl.GetProgramiv, program.name, GL_LINK_STATUS) != GL_FALSE) return {};
    KACHEL_TRY(gl.check("linking a program"));
    KACHEL_TRY(check_compiled(gl, vertex_name, vertex, desc.vertex));
    KACHEL_TRY(check_compiled(gl, fragment_name, fragment, desc.fragment));
    return link_error(desc, info_log(gl.GetProgramiv, gl.GetProgramInfoLog, program.name));
}

/// A driver may refuse a sound binary, with or without an error.
bool load_binary(const Gl& gl, GLuint program, const std::optional<ProgramBinary>& binary) {
    if (!binary) return false;
    gl.ProgramBinary(program, binary->format, binary->bytes.data(), GLsizei(binary->bytes.size()));
    return gl.check("loading a program binary") && parameter(gl.GetProgramiv, program, GL_LINK_STATUS) != GL_FALSE;
}

ProgramBinary binary_of(const Gl& gl, GLuint program) {
    ProgramBinary binary;
    binary.bytes.resize(parameter(gl.GetProgramiv, program, GL_PROGRAM_BINARY_LENGTH));
    GLsizei length = 0;
    if (!binary.bytes.empty())
        gl.GetProgramBinary(program, GLsizei(binary.bytes.size()), &length, &binary.format, binary.bytes.data());
    binary.bytes.resize(length);
    return binary;
}

/// A compiler may cut an array short after the last element that is read.
uint32_t active_bytes(const Gl& gl, GLuint program, const std::string& array) {
    const std::string first = array + "[0]";
    const char* name = first.c_str();
    GLuint index = GL_INVALID_INDEX;
    GLint count = 0;
    gl.GetUniformIndices(program, 1, &name, &index);
    if (index != GL_INVALID_INDEX) gl.GetActiveUniformsiv(program, 1, &index, GL_UNIFORM_SIZE, &count);
    return uint32_t(count * sizeof(Vec4));
}

void add_plain_block(const Gl& gl, ProgramRecord& program, const ShaderText::Binding& binding) {
    const GLint location = gl.GetUniformLocation(program.name, binding.array.c_str());
    auto& blocks = program.plain_blocks;
    if (location < 0 ||
        std::any_of(blocks.begin(), blocks.end(), [&](const auto& b) { return b.location == location; }))
        return;
    blocks.push_back(
        {{binding.group, binding.slot, active_bytes(gl, program.name, binding.array), binding.name}, location});
}

void assign_binding(const Gl& gl, ProgramRecord& program, const ShaderText::Binding& binding) {
    if (!binding.array.empty()) add_plain_block(gl, program, binding);
    auto& inputs = binding.is_texture ? program.textures : program.blocks;
    if (std::any_of(inputs.begin(), inputs.end(), [&](const auto& input) { return input.name == binding.name; }))
        return;
    GLint size = 0;
    if (binding.is_texture) {
        const GLint location = gl.GetUniformLocation(program.name, binding.name.c_str());
        if (location < 0) return;
        gl.Uniform1i(location, binding.group * kTexturesPerGroup + binding.slot);
    } else {
        const GLuint index = gl.GetUniformBlockIndex(program.name, binding.name.c_str());
        if (index == GL_INVALID_INDEX) return;
        gl.UniformBlockBinding(program.name, index, binding.group * kUniformsPerGroup + binding.slot);
        gl.GetActiveUniformBlockiv(program.name, index, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
    }
    inputs.push_back({binding.group, binding.slot, uint32_t(size), binding.name});
}

uint32_t attributes_read(const Gl& gl, GLuint program) {
    uint32_t mask = 0;
    for (GLint index = parameter(gl.GetProgramiv, program, GL_ACTIVE_ATTRIBUTES); index-- > 0;) {
        char name[256] = {};
        GLint size = 0;
        GLenum type = 0;
        gl.GetActiveAttrib(program, index, sizeof name, nullptr, &size, &type, name);
        if (const GLint location = gl.GetAttribLocation(program, name); location >= 0) mask |= 1U << location;
    }
    return mask;
}

}  // namespace

Result<void> realize(Context& context, ProgramRecord& program) {
    const Gl& gl = context.gl();
    ProgramDesc desc = program.desc;
    if (context.driver().capabilities.optimizations.has(Optimization::PlainUniforms))
        desc.defines.emplace_back("KACHEL_PLAIN_UNIFORMS");
    if (context.driver().widens_half_floats) desc.defines.emplace_back("mediump highp");
    KACHEL_ASSIGN(const auto vertex, ShaderText::assemble(desc, ShaderStage::Vertex, ShaderDialect::Gles));
    KACHEL_ASSIGN(const auto fragment, ShaderText::assemble(desc, ShaderStage::Fragment, ShaderDialect::Gles));

    program.name = gl.CreateProgram();
    const ProgramCache* cache = context.program_cache();
    const std::string sources = cache ? vertex.text() + fragment.text() : "";
    if (!cache || !load_binary(gl, program.name, cache->load(sources))) {
        if (cache) gl.ProgramParameteri(program.name, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
        KACHEL_TRY(compile_and_link(gl, program, vertex, fragment));
        if (cache) cache->store(sources, binary_of(gl, program.name));
    }

    // A binary has none of these, so they are set either way.
    program.blocks.clear();
    program.plain_blocks.clear();
    program.textures.clear();
    context.label(GL_PROGRAM, program.name, desc.fragment.name);
    context.state().use_program(program.name);
    for (const ShaderText* shader : {&vertex, &fragment}) {
        for (const ShaderText::Binding& binding : shader->bindings()) assign_binding(gl, program, binding);
    }
    size_t blocks = program.blocks.size();
    if (const GLuint index = gl.GetUniformBlockIndex(program.name, "KachelPass"); index != GL_INVALID_INDEX) {
        gl.UniformBlockBinding(program.name, index, kPassUniformBinding);
        ++blocks;
    }
    if (size_t(parameter(gl.GetProgramiv, program.name, GL_ACTIVE_UNIFORM_BLOCKS)) != blocks) {
        return undeclared_input_error(desc);
    }
    program.attributes = attributes_read(gl, program.name);
    return gl.check("making a program");
}

void release(Context& context, const ProgramRecord& program) {
    context.state().use_program(0);  // GL keeps a program for as long as it is in use.
    context.gl().DeleteProgram(program.name);
}

}  // namespace kachel::gles
