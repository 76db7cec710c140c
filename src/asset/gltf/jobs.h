#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kachel/base/result.h"

namespace kachel::gltf {

/// The heavy work, which is put off until the whole file has been checked, and then runs on all cores.
class Jobs {
public:
    /// `cost` is roughly the bytes that the job writes.
    void add(uint64_t cost, std::function<Result<void>()> work) { jobs_.push_back({cost, std::move(work)}); }
    /// Which error is returned depends on the jobs alone, never on timing.
    Result<void> run();

private:
    struct Job {
        uint64_t cost;
        std::function<Result<void>()> work;
    };

    std::vector<Job> jobs_;
};

}  // namespace kachel::gltf
