#pragma once

#include <memory>
#include <utility>

#include "kachel/base/handle.h"

namespace kachel {

class Device;

// A handle names a resource and owns nothing. Using one after its owner is gone is an assertion failure.
using BufferHandle = Handle<struct BufferTag>;
using TextureHandle = Handle<struct TextureTag>;
using SamplerHandle = Handle<struct SamplerTag>;
using ProgramHandle = Handle<struct ProgramTag>;
using PipelineHandle = Handle<struct PipelineTag>;
using TargetHandle = Handle<struct TargetTag>;
using QueryHandle = Handle<struct QueryTag>;
using FenceHandle = Handle<struct FenceTag>;

/// Owns one resource, and keeps its device alive. Converts to the resource's handle.
template <class H>
class Owner {
public:
    Owner() = default;
    Owner(std::shared_ptr<Device> device, H handle) : device_(std::move(device)), handle_(handle) {}
    Owner(Owner&& other) noexcept : device_(std::move(other.device_)), handle_(std::exchange(other.handle_, {})) {}
    Owner& operator=(Owner other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Owner();

    H handle() const { return handle_; }
    operator H() const { return handle_; }
    explicit operator bool() const { return bool(handle_); }

private:
    std::shared_ptr<Device> device_;
    H handle_;
};

using Buffer = Owner<BufferHandle>;
using Texture = Owner<TextureHandle>;
using Sampler = Owner<SamplerHandle>;
using Program = Owner<ProgramHandle>;
using Pipeline = Owner<PipelineHandle>;
using Target = Owner<TargetHandle>;
using Query = Owner<QueryHandle>;
using Fence = Owner<FenceHandle>;

}  // namespace kachel
