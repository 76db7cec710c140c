#include "kachel/base/file.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#else
#include <unistd.h>
#endif

#include "base/fail.h"
#include "base/native_text.h"

namespace kachel {
namespace {

namespace fs = std::filesystem;

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

#ifdef _WIN32
File open_file(const fs::path& path, const char* mode) {
    return File(_wfopen(path.c_str(), fs::path(mode).c_str()));
}
/// msvcrt.dll, which MinGW links, has no mode "x".
File create_new_file(const fs::path& path) {
    const int descriptor = _wopen(path.c_str(), _O_WRONLY | _O_BINARY | _O_CREAT | _O_EXCL, _S_IREAD | _S_IWRITE);
    if (descriptor < 0) return nullptr;
    File file(_fdopen(descriptor, "wb"));
    if (!file) _close(descriptor);
    return file;
}
bool sync_to_disk(std::FILE* file) {
    return _commit(_fileno(file)) == 0;
}
#else
File open_file(const fs::path& path, const char* mode) {
    return File(std::fopen(path.c_str(), mode));
}
File create_new_file(const fs::path& path) {
    return open_file(path, "wbx");
}
bool sync_to_disk(std::FILE* file) {
    return fsync(fileno(file)) == 0;
}
#endif

std::error_code last_error() {
    return {errno, std::generic_category()};
}

bool write_all(std::FILE* file, Bytes contents) {
    return (contents.empty() || std::fwrite(contents.data(), contents.size(), 1, file) == 1) && std::fflush(file) == 0;
}

std::error_code write_in_place(const fs::path& path, Bytes contents) {
    const File file = open_file(path, "wb");
    return file && write_all(file.get(), contents) ? std::error_code() : last_error();
}

std::error_code write_and_rename(const fs::path& path, fs::file_status old, Bytes contents) {
    std::error_code error;
    const fs::path target = fs::weakly_canonical(path, error);
    if (error) return error;
    const fs::path temporary = target.parent_path() / fmt::format(".kachel-{:08x}.tmp", std::random_device()());
    File file = create_new_file(temporary);
    if (!file) return last_error();
    if (fs::exists(old)) fs::permissions(temporary, old.permissions(), error);
    error = write_all(file.get(), contents) && sync_to_disk(file.get()) ? std::error_code() : last_error();
    file.reset();
    if (!error) fs::rename(temporary, target, error);
    if (std::error_code ignored; error) fs::remove(temporary, ignored);
    return error;
}

}  // namespace

Result<std::vector<unsigned char>> read_file(const std::string& path, size_t max_bytes) {
    const auto cannot_read = [&](std::string_view why) { return fail(ErrorCode::Io, "cannot read {}: {}", path, why); };
    const fs::path native = native_path(path);
    std::error_code error;
    // Opening a pipe would wait for ever, and a device may never end.
    if (!fs::is_regular_file(native, error)) return cannot_read(error ? error.message() : "not a regular file");
    const uintmax_t size = fs::file_size(native, error);
    if (error) return cannot_read(error.message());
    if (size > max_bytes) return invalid("{} has {} bytes; the limit is {}", path, size, max_bytes);

    const File file = open_file(native, "rb");
    if (!file) return cannot_read(last_error().message());
    std::vector<unsigned char> contents(size);
    if (size > 0 && std::fread(contents.data(), contents.size(), 1, file.get()) != 1) {
        return cannot_read(std::ferror(file.get()) ? last_error().message() : "it shrank while being read");
    }
    return contents;
}

Result<void> write_file(const std::string& path, Bytes contents) {
    const fs::path native = native_path(path);
    std::error_code error;
    const fs::file_status old = fs::status(native, error);
    error = fs::exists(old) && !fs::is_regular_file(old) ? write_in_place(native, contents)
                                                         : write_and_rename(native, old, contents);
    if (error) return fail(ErrorCode::Io, "cannot write {}: {}", path, error.message());
    return {};
}

}  // namespace kachel
