#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <fmt/core.h>

namespace kachel::test {

inline std::string base64(std::string_view bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (size_t at = 0; at < bytes.size(); at += 3) {
        uint32_t bits = 0;
        for (size_t i = at; i < at + 3; ++i) bits = bits << 8 | (i < bytes.size() ? uint8_t(bytes[i]) : 0);
        for (size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

template <class T>
std::string raw_bytes(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A chunk of a GLB; `type` has four characters.
inline std::string glb_chunk(std::string_view type, std::string contents, char padding = '\0') {
    contents.resize((contents.size() + 3) / 4 * 4, padding);
    return raw_bytes<uint32_t>({uint32_t(contents.size())}) + std::string(type) + contents;
}

inline std::string glb_file(const std::string& chunks) {
    return "glTF" + raw_bytes<uint32_t>({2, uint32_t(12 + chunks.size())}) + chunks;
}

/// Assembles a glTF file from pieces of JSON and one buffer. It checks nothing, so it can make bad files too.
class GltfBuilder {
public:
    /// Appends to a top-level array, and returns the index.
    int add(const std::string& array, std::string json) {
        arrays_[array].push_back(std::move(json));
        return int(arrays_[array].size() - 1);
    }

    /// Adds a top-level member, such as `"scene":1`.
    void set(const std::string& member) { members_ += "," + member; }

    /// `more` is further members, each with a comma in front.
    int view(const std::string& bytes, std::string_view more = "") {
        const size_t offset = buffer_.size();
        buffer_ += bytes;
        buffer_.resize((buffer_.size() + 3) / 4 * 4);
        return add("bufferViews",
                   fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", offset, bytes.size(), more));
    }

    /// A packed accessor with a view of its own.
    template <class T = float>
    int accessor(std::string_view type, const std::vector<T>& values, std::string_view more = "") {
        const int integer_code = sizeof(T) == 4 ? 5125 : 5118 + 2 * int(sizeof(T)) + (std::is_unsigned_v<T> ? 1 : 0);
        const size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : size_t(type.back() - '0');
        return add("accessors", fmt::format(R"({{"bufferView":{},"componentType":{},"type":"{}","count":{}{}}})",
                                            view(raw_bytes(values)), std::is_same_v<T, float> ? 5126 : integer_code,
                                            type, values.size() / width, more));
    }

    /// The positions (0, 0, 0), (1, 0, 0) and (0, 1, 0).
    int triangle() { return accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

    /// Adds a mesh of these primitives, and a node that has it. Returns the node.
    int draw(std::string_view primitives, std::string_view more_of_node = "") {
        const int mesh = add("meshes", fmt::format(R"({{"primitives":[{}]}})", primitives));
        return add("nodes", fmt::format(R"({{"mesh":{}{}}})", mesh, more_of_node));
    }

    const std::string& buffer() const { return buffer_; }
    std::string gltf() const { return gltf("data:application/octet-stream;base64," + base64(buffer_)); }
    /// `uri` is put between quotes as it is.
    std::string gltf(std::string_view uri) const { return json(fmt::format(R"(,"uri":"{}")", uri)); }
    std::string json_chunk() const { return glb_chunk("JSON", json(""), ' '); }
    std::string binary_chunk() const { return glb_chunk(std::string("BIN") + '\0', buffer_); }
    std::string glb() const { return glb_file(json_chunk() + binary_chunk()); }

private:
    std::string json(std::string_view more_of_buffer) const {
        std::string text = R"({"asset":{"version":"2.0"})" + members_;
        for (const auto& [name, elements] : arrays_) {
            text += ",\n\"" + name + "\":[";
            for (const std::string& element : elements) text += element + ",";
            text.back() = ']';
        }
        return text + fmt::format(R"(,"buffers":[{{"byteLength":{}{}}}]}})", buffer_.size(), more_of_buffer);
    }

    std::map<std::string, std::vector<std::string>> arrays_;
    std::string members_;
    std::string buffer_;
};

}  // namespace kachel::test
