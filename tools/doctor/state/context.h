#pragma once

#include "state/target.h"

namespace kachel::doctor {

struct Blending {
    bool is_enabled = false;
    GLenum source_color = GL_ONE, destination_color = GL_ZERO, source_alpha = GL_ONE, destination_alpha = GL_ZERO;
    GLenum color_equation = GL_FUNC_ADD, alpha_equation = GL_FUNC_ADD;
    uint8_t write_mask = 0xF;  ///< Red is bit 0.

    /// Whether the result is the source's colour, enabled or not.
    bool replaces() const;
};

struct StencilFace {
    GLenum compare = GL_ALWAYS;
    int reference = 0;
    uint8_t read_mask = 0xFF;
    GLenum fail = GL_KEEP, depth_fail = GL_KEEP, pass = GL_KEEP;
    uint8_t write_mask = 0xFF;

    bool writes() const { return write_mask != 0 && (fail != GL_KEEP || depth_fail != GL_KEEP || pass != GL_KEEP); }
};

/// The state of one OpenGL ES context.
struct Context {
    struct TextureUnit {
        static constexpr int kTargets = 9;

        std::array<std::shared_ptr<Storage>, kTargets> textures;
        std::shared_ptr<Sampler> sampler;
    };
    struct ImageUnit {
        std::shared_ptr<Storage> texture;
        GLenum access = GL_READ_ONLY;
    };

    Id id = 0;
    Id share_group = 0;
    bool is_replayed = false;  ///< Then its `glGet*` calls and EGL fences are missing.
    std::string renderer, version;
    std::string extensions;  ///< Of OpenGL ES and of EGL, each with a space before and after.
    bool has_extension(std::string_view name) const;

    std::array<Blending, kColorSlots> blending;
    bool tests_depth = false;
    bool writes_depth = true;
    GLenum depth_compare = GL_LESS;
    bool tests_stencil = false;
    std::array<StencilFace, 2> stencil;  ///< Front, back.
    bool scissors = false;
    Rect scissor;  ///< Rectangles in the doctor count from the bottom left, as OpenGL does.
    Rect viewport;
    bool culls = false;
    bool discards_primitives = false;
    bool uses_sample_coverage = false;  ///< Also alpha to coverage and the sample mask.
    bool restarts_primitives = false;
    bool has_pixel_local_storage = false;
    bool is_querying_samples = false;
    bool captures_primitives = false;
    std::array<uint32_t, 4> clear_color{};  ///< The bits of each float.
    float clear_depth = 1;
    int clear_stencil = 0;
    std::vector<Rect> damage;  ///< As `eglSetDamageRegionKHR` set it for this frame.
    std::vector<std::string> debug_groups;

    std::shared_ptr<Program> program;
    std::shared_ptr<VertexArray> vertex_array;
    std::shared_ptr<Framebuffer> draw_framebuffer, read_framebuffer;
    std::shared_ptr<Storage> renderbuffer;
    std::vector<TextureUnit> texture_units;
    size_t active_unit = 0;
    std::vector<ImageUnit> image_units;
    std::vector<std::shared_ptr<Buffer>> uniform_buffers, storage_buffers;
    std::shared_ptr<Buffer> array_buffer, pack_buffer, unpack_buffer, draw_indirect_buffer, dispatch_indirect_buffer;

    /// Counts the calls, other than those that set a plain uniform, that may change what a draw does.
    uint64_t state_version = 0;
};

}  // namespace kachel::doctor
