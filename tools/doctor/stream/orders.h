#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stream/call.h"
#include "stream/edit.h"

namespace kachel::doctor {

/// The bits of a surface, in the order of `kConfigAttributes`.
struct SurfaceFormat {
    enum Field { Red, Green, Blue, Alpha, Depth, Stencil, Samples, Count };
    static const std::array<int, Count> kConfigAttributes;

    std::array<int, Count> values{};
};

/// An edit at a call of a recording. Ordinals would not do: eglretrace polls fences, so they differ between replays.
/// Each record of the calls that the layer inserts ends in one more word, the index of its edit.
struct PlacedEdit {
    uint64_t number;
    Call call;  ///< The core name.
    Edit::Kind kind;
    Aspects aspects;
};

/// The hash of a picture that is one colour throughout is no more than this.
inline constexpr uint64_t kLastFlatHash = 0xFFFFFFFF;
/// The hash of every picture, when edits are tried on a driver that draws nothing.
inline constexpr uint64_t kNoPixelsHash = 0;

/// On a driver without it, a replay draws with one sample where the recording uses this extension.
inline constexpr std::string_view kTileSamplesExtension = "GL_EXT_multisampled_render_to_texture";
constexpr bool uses_tile_samples(Call call) {
    return call == Call::glRenderbufferStorageMultisampleEXT || call == Call::glFramebufferTexture2DMultisampleEXT;
}

/// What the doctor asks the layer to do beyond watching. It travels in the environment.
struct Orders {
    bool poisons = false;  ///< What the program invalidates. What an edit discards is always poisoned.
    bool takes_thumbnails = false;
    bool hashes_pictures = false;
    bool is_replay = false;
    std::optional<SurfaceFormat> surface_format;  ///< To use in place of the one that eglretrace asks for.
    std::string edits_file;                       ///< An array of `PlacedEdit`, by number.

    std::vector<std::pair<std::string, std::string>> to_environment() const;
    static Orders from_environment();
};

}  // namespace kachel::doctor
