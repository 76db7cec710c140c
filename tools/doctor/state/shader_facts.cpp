#include "state/shader_facts.h"

#include <algorithm>
#include <cmath>

#include "state/shader_memory.h"

namespace kachel::doctor {
namespace {

using glsl::Outline;
using glsl::Token;
using glsl::Tokens;
using glsl::Value;
using glsl::Values;

constexpr int kQuadVertices = 6;

bool starts_with(std::string_view text, std::string_view start) {
    return text.substr(0, start.size()) == start;
}

/// A vector that no sensible arithmetic leaves alone, and that differs for each seed. If it comes out of a shader as it
/// went in, the shader passes it through.
Value probe(int size, int seed) {
    const double scale = 1.0 / (seed + 1);
    return {size, 1, false, {7.3137 * scale, -5.1719 * scale, 0.2917 * scale, 0.6113 * scale}};
}

bool is_flat_position(const Value& position) {
    return position.size == 4 && !std::isnan(position.parts[0] + position.parts[1]) && position.parts[3] == 1;
}

/// The one with the same x and y, if any.
std::string attribute_in(const Value& value, const Values& attributes) {
    for (const auto& [name, attribute] : attributes) {
        if (value.size >= 2 && std::equal(value.parts.begin(), value.parts.begin() + 2, attribute.parts.begin()))
            return std::string(name);
    }
    return "";
}

bool is_place_on_screen(const Value& value, const Value& position) {
    return value.size >= 2 && is_coordinate_of(value.parts[0], position.parts[0]) &&
           is_coordinate_of(value.parts[1], position.parts[1]);
}

void find_position(const Outline& shader, ShaderFacts& facts) {
    Values attributes;
    std::vector<std::string_view> varyings;
    for (const Outline::Declaration& declaration : shader.declarations()) {
        if (declaration.type.empty()) continue;
        if (declaration.is_qualified("out") || declaration.is_qualified("varying"))
            varyings.push_back(declaration.name);
        if (!declaration.is_qualified("in") && !declaration.is_qualified("attribute")) continue;
        Value value = probe(Value::of_type(declaration.type).size, int(attributes.size()));
        value.parts[3] = 1;
        attributes[declaration.name] = value;
    }
    std::vector<Values> vertices;
    for (int id = 0; id < kQuadVertices; ++id) {
        Values vertex = shader.run_main({{"gl_VertexID", Value::of(id, true)}});
        const Value& corner = vertex["gl_Position"];
        if (!is_flat_position(corner)) break;
        facts.positions_by_vertex_id.push_back(float(corner.parts[0]));
        facts.positions_by_vertex_id.push_back(float(corner.parts[1]));
        vertices.push_back(std::move(vertex));
    }
    facts.position_is_from_vertex_id = vertices.size() >= 3;
    if (!facts.position_is_from_vertex_id) {
        vertices = {shader.run_main(attributes)};
        if (!is_flat_position(vertices[0]["gl_Position"])) return;
        facts.position_attribute = attribute_in(vertices[0]["gl_Position"], attributes);
    }
    for (const std::string_view name : varyings) {
        const auto follows = [&](Values& vertex) {
            const Value position = vertex["gl_Position"];
            return is_place_on_screen(vertex[name], position);
        };
        if (std::all_of(vertices.begin(), vertices.end(), follows)) facts.screen_varyings.emplace(name);
        if (std::string source = attribute_in(vertices[0][name], attributes); !source.empty())
            facts.passed_varyings.emplace(name, std::move(source));
    }
}

void find_depth_effects(const Outline& shader, ShaderFacts& facts) {
    facts.may_discard = false;
    for (const Outline::Reached& code : shader.reached()) {
        for (const Token& token : code.tokens) {
            const bool is_certain = code.is_certain && token.is_certain;
            facts.may_discard |= token == "discard";
            facts.discards |= is_certain && token == "discard";
            facts.writes_depth |= is_certain && (token == "gl_FragDepth" || token == "gl_FragDepthEXT");
        }
    }
}

/// Whether the shader has one texture read, whose coordinate is the pixel's own, or a varying that it then names.
bool reads_one_texel(const Outline& shader, const Values& lookups, std::string& varying) {
    int reads = 0;
    bool is_direct = false;
    for (const Outline::Reached& code : shader.reached()) {
        for (const Token* at = code.tokens.first; at < code.tokens.last; ++at) {
            if (lookups.count(at->text) == 0) continue;
            if (++reads > 1) return false;
            const Tokens call{at + 1, code.tokens.skip(at + 1)};
            if (call.last - call.first < 5) return false;
            const bool is_plain = std::all_of(call.begin(), call.end(), [](const Token& token) {
                return token.is_name() || token == "(" || token == ")" || token == "," || token == "." ||
                       token == "0" || token == "0.0";
            });
            const auto is_coordinate = [&](const Outline::Declaration& declaration) {
                return call.first[3] == declaration.name &&
                       (declaration.is_qualified("in") || declaration.is_qualified("varying"));
            };
            if (!call.has("gl_FragCoord")) varying = call.first[3].text;
            is_direct = is_plain && !call.has("yx") &&
                        (call.has("gl_FragCoord") ||
                         std::any_of(shader.declarations().begin(), shader.declarations().end(), is_coordinate));
        }
    }
    return is_direct;
}

void find_color(const Outline& shader, ShaderFacts& facts) {
    std::vector<std::string_view> outputs;
    facts.may_fetch = false;
    for (const Outline::Declaration& declaration : shader.declarations()) {
        if (declaration.is_qualified("out")) outputs.push_back(declaration.name);
        facts.may_fetch |= declaration.is_qualified("inout");
    }
    if (outputs.size() > 1) return;
    const auto color_given = [&](const Values& inputs) {
        Values values = shader.run_main(inputs);
        return values[!outputs.empty() ? outputs[0] : values.count("gl_FragData") ? "gl_FragData" : "gl_FragColor"];
    };
    const Value color = color_given({});
    facts.alpha_is_one = color.size == 4 && color.parts[3] == 1;

    const Value texel = probe(4, 0);
    const Values lookups{{"texture", texel}, {"texture2D", texel}, {"textureLod", texel}, {"texelFetch", texel}};
    const Value copy = color_given(lookups);
    facts.only_copies = !facts.may_discard && !facts.writes_depth && copy.size == 4 &&
                        std::equal(copy.parts.begin(), copy.parts.begin() + 4, texel.parts.begin()) &&
                        reads_one_texel(shader, lookups, facts.copied_at);
}

}  // namespace

bool is_coordinate_of(double coordinate, double position) {
    return std::abs(coordinate - (position + 1) / 2) < 1e-5;
}

void ShaderFacts::add(GLenum stage, std::string_view source) {
    const glsl::Preprocessed preprocessed(source);
    const Tokens tokens = preprocessed.tokens();
    const Outline shader(tokens);
    const bool is_understood = preprocessed.is_complete() && shader.is_valid();
    if (is_understood) find_memory_access(tokens, shader, *this);
    if (stage == GL_VERTEX_SHADER) {
        if (is_understood && !moves_vertices_later_) find_position(shader, *this);
    } else if (stage == GL_FRAGMENT_SHADER) {
        if (!is_understood) return;
        find_depth_effects(shader, *this);
        find_color(shader, *this);
        for (const Token& token : tokens) {
            may_fetch |= starts_with(token.text, "gl_LastFrag") || starts_with(token.text, "__pixel_local");
            may_test_early |= token == "early_fragment_tests" || token == "depth_greater" || token == "depth_less" ||
                              token == "depth_unchanged";
        }
    } else if (stage != GL_COMPUTE_SHADER) {
        moves_vertices_later_ = true;
        position_attribute.clear();
        position_is_from_vertex_id = false;
    }
}

}  // namespace kachel::doctor
