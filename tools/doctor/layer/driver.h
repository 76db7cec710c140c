#pragma once

#include "stream/api.h"
#include "stream/record.h"

/// What the parts of the layer share.
namespace kachel::doctor::layer {

/// The driver's own function, or null. Calls to it are not recorded.
void* real_function(Call function);
#define KACHEL_REAL(name) \
    reinterpret_cast<decltype(&::name)>(::kachel::doctor::layer::real_function(::kachel::doctor::Call::name))

/// Adds a record that the program did not cause: a note, or else a call that is marked as inserted.
void write_record(Call call, Span<const uint64_t> words, Bytes payload = {}, uint16_t error = 0);

}  // namespace kachel::doctor::layer
