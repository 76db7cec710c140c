#pragma once

#include <fmt/core.h>

#include "kachel/base/result.h"

namespace kachel {

template <class... Args>
Error fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
    return {code, fmt::format(format, std::forward<Args>(args)...)};
}

template <class... Args>
Error invalid(fmt::format_string<Args...> format, Args&&... args) {
    return fail(ErrorCode::InvalidInput, format, std::forward<Args>(args)...);
}

/// The same error, with the place where it arose in front.
inline Error at(std::string_view place, const Error& error) {
    return fail(error.code, "{}: {}", place, error.message);
}

}  // namespace kachel
