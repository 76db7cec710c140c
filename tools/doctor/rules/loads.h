#pragma once

#include "kachel/tile/finding.h"

namespace kachel::doctor {

/// Its keys are the ids of attachments' uses. Checks that know a better cause for the load make it yield.
extern const Rule kPartialClear;

}  // namespace kachel::doctor
