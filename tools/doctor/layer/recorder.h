#pragma once

#include <array>
#include <atomic>

#include "layer/invocation.h"

/// Puts the records of all threads in one order.
namespace kachel::doctor::layer {

/// Set when there is no doctor, or none any more. Calls then pass straight through.
inline std::atomic<bool> is_unobserved{false};

/// Set by `dlclose`, after which an address may be another library's.
inline std::atomic<bool> has_closed_a_library{false};

/// The context and the surfaces that a thread has current.
using Handles = std::array<uint64_t, 3>;

/// Before a call that releases something. If another thread gets that before the call returns, it writes the call's
/// record ahead of its own, so that neither waits for the other.
void announce_release(const Invocation& invocation, const Handles& current);

/// Returns the call's ordinal.
uint64_t record_call(const Invocation& invocation, uint16_t error);
uint64_t next_ordinal();

/// A forked child is a process of its own, with its own ring.
void restart_recording_in_child();

}  // namespace kachel::doctor::layer
