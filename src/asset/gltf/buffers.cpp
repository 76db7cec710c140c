#include "asset/gltf/buffers.h"

#include "asset/gltf/uri.h"
#include "base/fail.h"
#include "kachel/base/file.h"

namespace kachel::gltf {

Buffers::Buffers(Json root, std::optional<Bytes> binary_chunk, Folders folders, Budget& budget)
    : buffers_(root["buffers"]), binary_chunk_(binary_chunk), folders_(std::move(folders)), budget_(budget) {}

Bytes Buffers::of_view(Json view) {
    const Json buffer = view["buffer"].required().element_of(buffers_);
    const uint64_t offset = view["byteOffset"].integer();
    const uint64_t length = view["byteLength"].required().integer();
    if (view.failed()) return {};
    const Bytes bytes = of_buffer(buffer);
    if (offset + length <= bytes.size()) return bytes.subspan(size_t(offset), size_t(length));
    view.fail("ends at byte {}, but {} has {} bytes", offset + length, buffer.place(), bytes.size());
    return {};
}

Bytes Buffers::of_uri(Json uri) {
    const std::string_view text = uri.required().string();
    if (uri.failed()) return {};
    const Result<Bytes> bytes = fetch(text);
    if (bytes) return *bytes;
    uri.record(at(uri.place(), bytes.error()));
    return {};
}

Bytes Buffers::of_buffer(Json buffer) {
    if (const auto known = by_buffer_.find(buffer.index()); known != by_buffer_.end()) return known->second;
    const size_t length = buffer["byteLength"].required().integer();
    const Json uri = buffer["uri"];
    const Bytes bytes = !uri && buffer.index() == 0 && binary_chunk_ ? *binary_chunk_ : of_uri(uri);
    if (length <= bytes.size()) return by_buffer_[buffer.index()] = bytes.subspan(0, length);
    buffer.fail("{} is cut short: it has {} bytes, but byteLength is {}",
                uri ? '"' + printable(uri.string()) + '"' : "the GLB's binary chunk", bytes.size(), length);
    return {};
}

Result<Bytes> Buffers::fetch(std::string_view uri) {
    if (scheme_of(uri) == "data") {
        KACHEL_ASSIGN(auto contents, decode_data_uri(uri));
        return Bytes(embedded_.emplace_back(std::move(contents)));
    }
    KACHEL_ASSIGN(const std::string path, locate_file(uri, folders_));
    if (const auto known = files_.find(path); known != files_.end()) return Bytes(known->second);
    auto contents = read_file(path, budget_.input_left());
    if (!contents) return Error{contents.error().code, printable(contents.error().message, 400)};
    budget_.add_input(contents->size());
    return Bytes(files_[path] = *std::move(contents));
}

}  // namespace kachel::gltf
