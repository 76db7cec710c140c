#pragma once

#include <set>

#include "kachel/base/result.h"
#include "stream/orders.h"

namespace kachel::doctor {

using Extensions = std::set<std::string, std::less<>>;

/// Adds the names in a list with spaces or line ends between them.
void add_extensions(Extensions& extensions, std::string_view list);

/// What an apitrace file says that its replay does not show: eglretrace skips queries, and makes its own EGL calls.
struct Recording {
    std::string path;      ///< No program can take it for an option.
    std::string renderer;  ///< Empty if the program never asked.
    bool needs_es_3_2 = false;
    Extensions gl_extensions, egl_extensions;  ///< Empty if the program never asked.

    /// The first surface that is swapped stands for all.
    std::optional<SurfaceFormat> surface_format;
    bool has_window = false;
    bool preserves_window = false;

    std::vector<uint64_t> swaps;  ///< The calls' numbers.
    std::vector<uint64_t> context_changes;
    bool is_cut_short = false;
};

/// Fails unless the file holds calls of OpenGL ES through EGL.
Result<Recording> read_recording(const std::string& path);

}  // namespace kachel::doctor
