#pragma once

#include "state/events.h"

/// Parts of a finding's symptom.
namespace kachel::doctor {

/// "1 draw" or "2 draws"
std::string counted(uint64_t count, std::string_view noun);
/// "256x128"
std::string text_of(Size size);
/// "64x32 at (8, 16)"
std::string text_of(Rect rect);
/// "512 bytes", "16.4 kB" or "4.2 MB"
std::string text_of_bytes(uint64_t bytes);
/// Its label, or else what is attached first.
std::string describe(const Target& target);
/// Also for separable programs.
std::string describe_program(const Bindings& bindings);

/// With a capital first letter.
std::string sentence(std::string text);

}  // namespace kachel::doctor
