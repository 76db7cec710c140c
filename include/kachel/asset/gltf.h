#pragma once

#include <future>
#include <string>

#include "kachel/asset/model.h"
#include "kachel/base/result.h"
#include "kachel/base/span.h"

namespace kachel {

struct GltfOptions {
    /// The folder that URIs may not leave. Empty: the model's own.
    std::string root;
};

/// Loads the default scene of a .gltf or .glb file. An error names the place in the file.
/// docs/gltf.md lists the extensions and the limits.
Result<Model> load_gltf(const std::string& path, const GltfOptions& options = {});

/// The same on worker threads, so that frames go on meanwhile.
std::future<Result<Model>> load_gltf_async(std::string path, GltfOptions options = {});

/// The same from memory. URIs are relative to `folder`; if that is empty, only data URIs are allowed.
Result<Model> parse_gltf(Bytes file, const std::string& folder = {}, const GltfOptions& options = {});

}  // namespace kachel
