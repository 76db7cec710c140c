#pragma once

#include <string>
#include <vector>

#include "capture/capture.h"
#include "kachel/tile/report.h"

/// Finds what an OpenGL ES program wastes on a tile GPU.
namespace kachel::doctor {

struct Request {
    GpuProfile gpu;
    std::vector<std::string> command;  ///< Either this or `trace`.
    std::string trace;
    bool tries_fixes = false;
    bool poisons = false;
    bool wants_thumbnails = false;
};

struct Visit {
    Report report;
    Outcome outcome;
    uint64_t calls = 0;  ///< Made with an OpenGL ES context.
};

Result<Visit> examine(const Request& request);

std::vector<const Rule*> all_rules();

}  // namespace kachel::doctor
