#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace kachel::doctor {

/// What a record is of: a function of EGL or OpenGL ES, or one of the layer's own notes (see notes.h).
enum class Call : uint16_t {
#define KACHEL_CALL(name, core, result, parameters, arguments) name,
#include "calls.inc"
#undef KACHEL_CALL
    ModuleNote,
    DriverNote,
    SurfaceNote,
    ProgramNote,
    ClientVerticesNote,
    ThumbnailNote,
    PictureNote,
};

inline constexpr size_t kFunctionCount = size_t(Call::ModuleNote);

constexpr bool is_note(Call call) {
    return call >= Call::ModuleNote;
}

inline constexpr Call kCoreCalls[] = {
#define KACHEL_CALL(name, core, result, parameters, arguments) Call::core,
#include "calls.inc"
#undef KACHEL_CALL
};

/// `glDrawBuffers` for `glDrawBuffersEXT`, and so on. Any other call is its own.
constexpr Call core_of(Call call) {
    return is_note(call) ? call : kCoreCalls[size_t(call)];
}

constexpr bool is_egl(Call call) {
    return call >= Call::eglChooseConfig && !is_note(call);  // The first in egl.h.
}

/// Ends in a null.
std::string_view name_of(Call function);

}  // namespace kachel::doctor
