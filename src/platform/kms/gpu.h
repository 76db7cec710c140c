#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "kachel/base/dma_buffer.h"
#include "platform/kms/node.h"

namespace kachel::kms {

/// The GBM device that draws. Its buffers are XRGB8888, and live on their descriptors alone.
class Gpu {
public:
    static Result<std::shared_ptr<Gpu>> open(const std::shared_ptr<const Libraries>& libraries,
                                             const std::string& path);
    /// The GPU at `path`; with none, the card's own, or another if the card has none.
    static Result<std::shared_ptr<Gpu>> open_for(const Node& card, const std::string& path);

    Gpu(Node node, Owned<gbm_device> device) : node_(std::move(node)), device_(std::move(device)) {}

    const Node& node() const { return node_; }
    gbm_device* device() const { return device_.get(); }

    /// `usage` is of GBM_BO_USE_ flags.
    Result<DmaBuffer> allocate(Size size, uint32_t usage);
    /// For scan-out, in the one of these layouts that the driver likes best.
    Result<DmaBuffer> allocate(Size size, const std::vector<uint64_t>& modifiers);
    /// Whether it can draw to a linear buffer of another device's.
    Result<void> check_import(const DmaBuffer& buffer);

private:
    Result<DmaBuffer> export_and_destroy(gbm_bo* created, Size size) const;

    const Node node_;
    const Owned<gbm_device> device_;
    std::mutex mutex_;  // GBM is not thread-safe.
};

}  // namespace kachel::kms
