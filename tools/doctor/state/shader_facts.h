#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "stream/api.h"

namespace kachel::doctor {

/// What a program's source shows for certain. Each is false where it might be false.
struct ShaderFacts {
    /// A bit for each binding point.
    struct Access {
        uint32_t read = 0;
        uint32_t written = 0;
    };

    bool is_known = false;  ///< The source of every stage was seen.
    bool discards = false;
    bool may_discard = true;
    bool writes_depth = false;
    bool may_test_early = false;  ///< It asks for early fragment tests, or promises which way it moves depth.
    bool may_fetch = true;        ///< It may read its pixel's colour or depth, or pixel local storage.
    /// The position is one attribute's x and y unchanged, or comes from `gl_VertexID` alone.
    bool position_is_attribute = false;
    bool position_is_from_vertex_id = false;
    /// Then x and y of vertices 0 to 5, or of as many as are known. They need not cover the viewport.
    std::vector<float> positions_by_vertex_id;
    bool alpha_is_one = false;  ///< Of its only colour.
    bool only_copies = false;   ///< Its colour is one texture's, unchanged.
    Access storage_blocks, images;

    /// Takes in each stage of a program in turn.
    void add(GLenum stage, std::string_view source);

private:
    bool moves_vertices_later_ = false;  ///< In a geometry or tessellation stage.
};

}  // namespace kachel::doctor
