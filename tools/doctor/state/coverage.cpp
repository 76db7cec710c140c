#include "state/coverage.h"

#include <algorithm>
#include <cstring>
#include <optional>

namespace kachel::doctor {
namespace {

constexpr uint32_t kMaxVertices = 6;

struct Point {
    float x, y;

    bool operator==(Point other) const { return x == other.x && y == other.y; }
};
using Triangle = std::array<Point, 3>;

template <class T>
std::optional<T> read(const Buffer* buffer, uint64_t offset) {
    if (!buffer || offset > buffer->known.size() || buffer->known.size() - offset < sizeof(T)) return {};
    T value;
    std::memcpy(&value, buffer->known.data() + offset, sizeof value);
    return value;
}

std::optional<Point> point_in(const std::vector<float>& coordinates, uint64_t index) {
    if (index >= coordinates.size() / 2) return {};
    return Point{coordinates[2 * index], coordinates[2 * index + 1]};
}

std::optional<uint32_t> vertex_at(const VertexArray& array, const Draw& draw, uint32_t place) {
    if (draw.index_size == 0) return draw.first + place;
    const uint64_t offset = draw.index_offset + place * draw.index_size;
    const Buffer* indices = array.indices.get();
    std::optional<uint32_t> index;
    if (draw.index_size == 1) index = read<uint8_t>(indices, offset);
    if (draw.index_size == 2) index = read<uint16_t>(indices, offset);
    if (draw.index_size == 4) index = read<uint32_t>(indices, offset);
    return index ? *index + draw.base_vertex : index;
}

constexpr int kNoLocation = VertexArray::kAttributes;

/// Of an attribute that the draw takes from an array.
int location_of(const Draw& draw, const std::string& attribute) {
    if (attribute.empty()) return kNoLocation;
    const int32_t hash = ProgramInput::hash_of(attribute);
    for (const ProgramInput& input : draw.program->inputs) {
        if (input.kind == ProgramInput::Kind::Attribute && input.binding == hash &&
            uint32_t(input.location) < kNoLocation && (draw.attributes >> input.location & 1))
            return input.location;
    }
    return kNoLocation;
}

int position_location(const Draw& draw) {
    const ShaderFacts& facts = draw.program->facts;
    return facts.position_is_from_vertex_id ? -1 : location_of(draw, facts.position_attribute);
}

/// The x and y of the draw's vertex at `place`, from the attribute at `location`, or from the vertex's id if that
/// is -1.
std::optional<Point> point_at(const ContextState& gl, const Draw& draw, int location, uint32_t place) {
    if (location == kNoLocation) return {};
    const VertexArray& array = *gl.vertex_array;
    if (const auto client = gl.client_vertices.find(location); client != gl.client_vertices.end())
        return point_in(client->second, place);
    const std::optional<uint32_t> vertex = vertex_at(array, draw, place);
    if (!vertex) return {};
    if (location < 0) return point_in(draw.program->facts.positions_by_vertex_id, *vertex);
    const VertexArray::Attribute& attribute = array.attributes[location];
    const VertexArray::Binding& binding = array.bindings[attribute.binding];
    if (attribute.type != GL_FLOAT || attribute.components < 2 || binding.divisor != 0) return {};
    return read<Point>(binding.buffer.get(), binding.offset + attribute.offset + uint64_t{*vertex} * binding.stride);
}

float side_of(Point from, Point to, Point point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

bool contains(const Triangle& triangle, Point point) {
    const auto [a, b, c] = triangle;
    const float winding = side_of(a, b, c);
    return winding != 0 && side_of(a, b, point) * winding >= 0 && side_of(b, c, point) * winding >= 0 &&
           side_of(c, a, point) * winding >= 0;
}

/// A bit for each corner of clip space, in order round it.
int corners_in(const Triangle& triangle) {
    constexpr Point kCorners[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    int corners = 0;
    for (int corner = 0; corner < 4; ++corner) corners |= contains(triangle, kCorners[corner]) ? 1 << corner : 0;
    return corners;
}

bool covers_clip_space(const ContextState& gl, const Draw& draw) {
    const int location = position_location(draw);
    std::array<Point, kMaxVertices> points{};
    for (uint32_t place = 0; place < draw.count; ++place) {
        const std::optional<Point> point = point_at(gl, draw, location, place);
        if (!point) return false;
        points[place] = *point;
    }
    const int first = corners_in({points[0], points[1], points[2]});
    int second = 0;
    if (draw.mode == GL_TRIANGLES && draw.count == 6) second = corners_in({points[3], points[4], points[5]});
    if (draw.mode != GL_TRIANGLES && draw.count >= 4)
        second = corners_in({points[draw.mode == GL_TRIANGLE_STRIP ? 1 : 0], points[2], points[3]});
    // Triangles are convex, so two that share a diagonal's corners and have one more each cover the square.
    const int shared = first & second;
    return first == 0b1111 || ((first | second) == 0b1111 && (shared == 0b0101 || shared == 0b1010));
}

}  // namespace

bool fills_viewport(const ContextState& gl, const Draw& draw) {
    const bool has_triangles =
        draw.mode == GL_TRIANGLES || draw.mode == GL_TRIANGLE_STRIP || draw.mode == GL_TRIANGLE_FAN;
    return draw.program && has_triangles && !draw.is_multiple && draw.count >= 3 && draw.count <= kMaxVertices &&
           covers_clip_space(gl, draw);
}

bool copies_in_place(const ContextState& gl, const Draw& draw) {
    if (!draw.fills_viewport || gl.viewport != Rect::covering(draw.target->size)) return false;
    const ShaderFacts& facts = draw.program->facts;
    if (!facts.only_copies) return false;
    if (facts.copied_at.empty() || facts.screen_varyings.count(facts.copied_at) > 0) return true;
    const auto passed = facts.passed_varyings.find(facts.copied_at);
    if (passed == facts.passed_varyings.end()) return false;
    for (uint32_t place = 0; place < draw.count; ++place) {
        const std::optional<Point> position = point_at(gl, draw, position_location(draw), place);
        const std::optional<Point> coordinate = point_at(gl, draw, location_of(draw, passed->second), place);
        if (!position || !coordinate || !is_coordinate_of(coordinate->x, position->x) ||
            !is_coordinate_of(coordinate->y, position->y))
            return false;
    }
    return true;
}

}  // namespace kachel::doctor
