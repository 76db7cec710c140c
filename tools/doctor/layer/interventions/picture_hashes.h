#pragma once

#include <optional>

#include "layer/driver.h"

namespace kachel::doctor::layer {

/// Writes a `PictureNote` of whatever leaves the GPU.
class PictureHashes {
public:
    /// The test of the driver uses up object names, which shifts those that a report shows.
    explicit PictureHashes(bool tests_driver) : draws_pixels_(tests_driver ? std::nullopt : std::optional(true)) {}

    void before_swap(uint64_t ordinal);
    /// `arguments` are those of a `glReadPixels` or `glReadnPixels`.
    void before_read_back(const uint64_t* arguments, uint64_t ordinal);

private:
    void write_note(uint64_t ordinal, std::optional<uint64_t> hash);

    std::optional<bool> draws_pixels_;
};

}  // namespace kachel::doctor::layer
