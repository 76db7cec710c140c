#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "platform/kms/descriptor.h"
#include "platform/kms/libraries.h"

namespace kachel::kms {

/// An open DRM device file.
struct Node {
    static Result<Node> open(const std::shared_ptr<const Libraries>& libraries, const std::string& path);

    const auto& drm() const { return libraries->drm; }
    int fd() const { return descriptor.get(); }
    bool has_capability(uint64_t capability) const;
    /// Lets go of a buffer's handle. The buffer lives on while a framebuffer or a dma-buf refers to it.
    void close_handle(uint32_t handle) const;

    std::shared_ptr<const Libraries> libraries;
    std::string path;
    Descriptor descriptor;
    dev_t device_number = 0;
};

/// The paths in /dev/dri that are `prefix` and a number, in the order of the numbers.
std::vector<std::string> list_nodes(std::string_view prefix);

}  // namespace kachel::kms
