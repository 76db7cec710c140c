#include "stream/call.h"

namespace kachel::doctor {

std::string_view name_of(Call function) {
    static constexpr std::string_view kNames[] = {
#define KACHEL_CALL(name, core, result, parameters, arguments) #name,
#include "calls.inc"
#undef KACHEL_CALL
    };
    return is_note(function) ? "" : kNames[size_t(function)];
}

}  // namespace kachel::doctor
