#pragma once

#include "kachel/base/result.h"
#include "kachel/render/settings.h"

namespace kachel {

Result<void> validate(const RenderSettings& settings);

}  // namespace kachel
