#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "kachel/base/result.h"
#include "kachel/base/span.h"

namespace kachel::doctor {

/// A file that a child can open, and that leaves nothing behind however the doctor ends.
class ScratchFile {
public:
    static Result<ScratchFile> create(Bytes contents = {});

    std::string path() const;

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace kachel::doctor
