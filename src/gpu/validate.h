#pragma once

#include "kachel/gpu/device.h"

/// The rules for descriptions, which are the same on every back end.
namespace kachel {

Result<void> validate(const TextureDesc& desc, const Capabilities& capabilities);
Result<void> validate(const PipelineDesc& desc);
Result<void> validate(const TargetDesc& desc, const Device& device);

uint32_t size_of(VertexFormat format);

}  // namespace kachel
