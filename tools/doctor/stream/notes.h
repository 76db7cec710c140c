#pragma once

#include <cstdint>
#include <string_view>

/// What the layer finds out beside the calls. A note's words are listed by an enum, in order.
namespace kachel::doctor {

/// Before the first call from a program or library. The payload is its path.
namespace module_note {
enum Word { Begin, End, LoadBias, Count };
}

/// After the `eglMakeCurrent` that first makes an OpenGL ES context current. The payload is four lines: its renderer,
/// version and extensions, and its display's EGL extensions. Nothing is recorded of other APIs' contexts.
namespace driver_note {
enum Word { Context, Count };
}

/// For the draw and the read surface: after each `eglMakeCurrent` of an OpenGL ES context, following any driver note,
/// and again whenever it may have changed: after a swap, `eglSurfaceAttrib` or `glViewport`, if it did.
namespace surface_note {
enum Word { Surface, Width, Height, Samples, Red, Green, Blue, Alpha, Depth, Stencil, IsWindow, IsPreserved, Count };
}

/// Before the record of the first `glUseProgram` or `glUseProgramStages` since a program was linked, or after a link of
/// the program in use. The payload is an array of `ProgramInput`.
namespace program_note {
enum Word { Program, IsLinked, Count };
}

/// One active input of a program. An array of samplers or images has one for each element.
struct ProgramInput {
    enum class Kind : uint32_t { Attribute, Sampler, Image, UniformBlock, StorageBlock };

    Kind kind;
    uint32_t type;     ///< As `glGetActiveUniform` or `glGetActiveAttrib` gives it. 0 for a block.
    int32_t location;  ///< For a block, its index.
    int32_t binding;   ///< The unit or binding point at present. For an attribute, `hash_of` its name.

    static int32_t hash_of(std::string_view name) { return int32_t(std::hash<std::string_view>()(name)); }
};

/// Before the record of a draw of 3 to 6 vertices, one for each enabled array of floats in client memory. The payload
/// is x and y of each vertex, in the order drawn.
namespace client_vertices_note {
enum Word { Location, Count };
}

/// A picture of the draw framebuffer as the draw, clear or blit with this ordinal left it. The payload is RGBA8, with
/// the top row first.
namespace thumbnail_note {
enum Word { Ordinal, Width, Height, Count };
}

/// A hash of pixels that left the GPU, by the swap or read-back with this ordinal.
namespace picture_note {
enum Word { Ordinal, Hash, Count };
}

}  // namespace kachel::doctor
