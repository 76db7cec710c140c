#pragma once

#include <functional>

#include "capture/capture.h"

/// Running apitrace's programs, and reading what they print.
namespace kachel::doctor {

/// `on_line` gets its standard output and error, once it has ended. `launch.log` is ignored.
Result<Outcome> run_apitrace(Launch launch, ProcessSink& sink, const std::function<void(std::string_view)>& on_line);

/// A call as apitrace prints it: `name(argument, {element, element}) = result // fake`.
struct PrintedCall {
    explicit PrintedCall(std::string_view text);

    /// Empty past the last.
    std::string_view argument(size_t index) const { return index < arguments.size() ? arguments[index] : ""; }

    std::string_view name;
    std::vector<std::string_view> arguments;
    std::string_view result;  ///< A string's is without its quotes.
};

std::string_view function_name(std::string_view printed_call);
/// Whether apitrace made the call up, to state what the program set in some way that cannot be recorded.
bool is_fake(std::string_view printed_call);
/// Of an array, or of a pointer to one value.
std::vector<std::string_view> elements_of(std::string_view argument);
/// 0 for anything but a decimal number.
int64_t to_number(std::string_view text);

}  // namespace kachel::doctor
