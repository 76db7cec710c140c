#include "proof/scratch_file.h"

#include <cerrno>
#include <cstring>

#include <fmt/core.h>
#include <unistd.h>

namespace kachel::doctor {

Result<ScratchFile> ScratchFile::create(Bytes contents) {
    ScratchFile scratch;
    scratch.file_.reset(std::tmpfile());
    std::FILE* file = scratch.file_.get();
    if (!file || (!contents.empty() && std::fwrite(contents.data(), contents.size(), 1, file) != 1) ||
        std::fflush(file) != 0) {
        return Error{ErrorCode::Io, fmt::format("cannot write a temporary file: {}", std::strerror(errno))};
    }
    return scratch;
}

std::string ScratchFile::path() const {
    return fmt::format("/proc/{}/fd/{}", getpid(), fileno(file_.get()));
}

}  // namespace kachel::doctor
