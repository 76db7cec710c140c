#pragma once

#include "capture/capture.h"
#include "stream/descriptor.h"

namespace kachel::doctor {

/// The environment that puts a command under the layer.
struct Preload {
    static Result<Preload> prepare(const Launch& launch, const std::string& mailbox);

    std::vector<std::string> environment;
    Descriptor layer;  ///< Must stay open while the command runs.
};

}  // namespace kachel::doctor
