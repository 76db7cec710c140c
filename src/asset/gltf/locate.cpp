#include "asset/gltf/locate.h"

#include <algorithm>
#include <filesystem>

#include "asset/gltf/printable.h"
#include "asset/gltf/uri.h"
#include "base/fail.h"
#include "base/native_text.h"

namespace kachel::gltf {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxUriBytes = 4096;

Result<std::string> resolve_folder(const std::string& folder) {
    std::error_code error;
    const fs::path resolved = fs::canonical(native_path(folder), error);
    if (error) return fail(ErrorCode::Io, "cannot use the folder {}: {}", folder, error.message());
    return resolved.u8string();
}

bool is_within(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

Result<fs::path> locate_name(std::string name, const Folders& folders) {
    std::replace(name.begin(), name.end(), '\\', '/');
    if (name.find('\0') != std::string::npos) return invalid("has a null character");
    // Merely looking at such a path makes Windows connect to the host.
    if (name.rfind("//", 0) == 0) return invalid("names a host; only local files and data: URIs are read");

    // As in any URI, ".." cancels the name before it. Doing that first also leaves no link unresolved behind a
    // folder that does not exist.
    std::error_code error;
    fs::path path = fs::weakly_canonical((fs::u8path(folders.base) / native_path(name)).lexically_normal(), error);
    if (error) return fail(ErrorCode::Io, "cannot be read: {}", error.message());
    if (!is_within(path, fs::u8path(folders.root))) {
        return invalid("leads outside {}; to allow that, name a wider root folder", printable(folders.root, 400));
    }
    return path;
}

bool is_found(const Result<fs::path>& path) {
    std::error_code ignored;
    return path && fs::exists(*path, ignored);
}

Result<fs::path> locate_uri(std::string_view uri, const Folders& folders) {
    if (uri.empty()) return invalid("is empty");
    if (uri.size() > kMaxUriBytes) return invalid("is longer than the limit of {} bytes", kMaxUriBytes);
    const std::string scheme = scheme_of(uri);
    if (scheme.size() == 1 && !fs::u8path(uri).is_absolute()) {
        return invalid("is a path on a Windows drive; make it relative to the model");
    }
    if (scheme.size() > 1) return invalid("has a scheme; only local files and data: URIs are read");
    if (folders.base.empty()) return invalid("names a file, but the model was given with no folder");

    const std::string name = percent_decode(uri);
    Result<fs::path> decoded = locate_name(name, folders);
    if (name == uri || is_found(decoded)) return decoded;
    // Many exporters escape nothing, so "100%25.png" may be the name itself.
    Result<fs::path> literal = locate_name(std::string(uri), folders);
    return is_found(literal) ? literal : decoded;
}

}  // namespace

std::string folder_of(const std::string& path) {
    std::error_code ignored;
    return fs::canonical(fs::u8path(path), ignored).parent_path().u8string();
}

Result<Folders> resolve_folders(const std::string& base, const std::string& root) {
    Folders folders;
    if (base.empty()) return folders;
    KACHEL_ASSIGN(folders.base, resolve_folder(base));
    KACHEL_ASSIGN(folders.root, resolve_folder(root.empty() ? base : root));
    return folders;
}

Result<std::string> locate_file(std::string_view uri, const Folders& folders) {
    const Result<fs::path> path = locate_uri(uri, folders);
    if (!path) return fail(path.error().code, "\"{}\" {}", printable(uri), path.error().message);
    return path->u8string();
}

}  // namespace kachel::gltf
