#pragma once

#include <string>

#include "layer/invocation.h"

namespace kachel::doctor::layer {

/// As the table in record.h has it. What is not in one piece in the program's memory is put together in `storage`.
Bytes payload_of(const Invocation& call, uint16_t error, std::string& storage);

}  // namespace kachel::doctor::layer
