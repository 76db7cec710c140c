#pragma once

#include <map>

#include "asset/gltf/source.h"
#include "kachel/asset/material.h"

namespace kachel::gltf {

/// Reads textures, with one decoding job for each distinct image that they use.
class Textures {
public:
    explicit Textures(const Source& source) : source_(source) {}

    /// From a material's `textureInfo`, which may be absent. `uv_set` is the file's, and may be any size.
    /// The image has no pixels until the jobs have run.
    MaterialTexture read(Json info);

private:
    std::shared_ptr<const Image> find_image(Json image);
    std::shared_ptr<const Image> plan_decoding(Json image, Bytes file);

    const Source& source_;
    std::map<uint32_t, std::shared_ptr<const Image>> by_index_;
    /// Several images may name the same file or buffer view.
    std::map<std::pair<uintptr_t, size_t>, std::shared_ptr<const Image>> by_bytes_;
};

}  // namespace kachel::gltf
