#pragma once

#include "stream/record.h"

/// Where the layer does more than watch: poison, thumbnails, hashes of pictures and inserted fixes. The environment
/// asks for them. They leave the context's state and errors as they found them.
namespace kachel::doctor::layer {

/// Whether the functions below need calling at all. It is asked once.
bool wants_interventions();

/// For each call that is recorded, on its thread, with its core name and without the layer's lock. `ordinal` is exact
/// only while one thread calls at a time.
void before_call(Call call, const uint64_t* arguments, uint64_t ordinal);
/// After the call's record is written. A result follows the arguments.
void after_call(Call call, const uint64_t* arguments, uint64_t ordinal, uint16_t error);

}  // namespace kachel::doctor::layer
