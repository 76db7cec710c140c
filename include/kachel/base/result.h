#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "kachel/base/assert.h"

namespace kachel {

enum class ErrorCode {
    InvalidInput,  ///< A file or an argument is wrong, or past a documented limit.
    Io,            ///< A file could not be read or written.
    Unsupported,   ///< Valid, but this driver or this build cannot do it.
    NoDriver,      ///< No usable graphics driver was found.
    Driver,        ///< The driver failed, as when it is out of memory.
    ContextLost,   ///< The GPU was reset. The next call rebuilds everything.
    SurfaceLost,   ///< The window's surface is gone. Resources are not.
};

struct Error {
    ErrorCode code = ErrorCode::InvalidInput;
    std::string message;  ///< Names the cause; fit to show to a user.
};

/// A value or an `Error`. Taking the value of a failure prints the error and stops the program.
template <class T>
class [[nodiscard]] Result {
public:
    template <class U = T, class = std::enable_if_t<std::is_convertible_v<U&&, T>>>
    Result(U&& value)
        : value_(std::in_place, std::forward<U>(value)) {}  // NOLINT(bugprone-forwarding-reference-overload)
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return value_.has_value(); }

    const Error& error() const {
        KACHEL_ASSERT(!value_, "a successful Result has no error");
        return error_;
    }
    const T& value() const& { return check(), *value_; }
    T& value() & { return check(), *value_; }
    T value() && { return check(), std::move(*value_); }
    const T& operator*() const& { return value(); }
    T& operator*() & { return value(); }
    T operator*() && { return std::move(*this).value(); }
    const T* operator->() const { return &value(); }
    T* operator->() { return &value(); }

private:
    void check() const { KACHEL_ASSERT(value_, error_.message.c_str()); }

    std::optional<T> value_;
    Error error_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }

    const Error& error() const {
        KACHEL_ASSERT(error_, "a successful Result has no error");
        return *error_;
    }
    void value() const { KACHEL_ASSERT(!error_, error_->message.c_str()); }

private:
    std::optional<Error> error_;
};

}  // namespace kachel

/// Returns the error of a failed `Result` from the enclosing function.
#define KACHEL_TRY(...) KACHEL_DETAIL_TRY(KACHEL_DETAIL_NAME(__COUNTER__), __VA_ARGS__)

/// `KACHEL_ASSIGN(auto x, f())` gives `x` the value, or returns the error from the enclosing function.
#define KACHEL_ASSIGN(target, ...) KACHEL_DETAIL_ASSIGN(KACHEL_DETAIL_NAME(__COUNTER__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations
#define KACHEL_DETAIL_TRY(result, ...)                                     \
    do {                                                                   \
        if (auto&& result = (__VA_ARGS__); !result) return result.error(); \
    } while (false)
#define KACHEL_DETAIL_ASSIGN(result, target, ...) \
    auto result = (__VA_ARGS__);                  \
    if (!result) return result.error();           \
    target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define KACHEL_DETAIL_NAME(number) KACHEL_DETAIL_PASTE(kachel_result_, number)
#define KACHEL_DETAIL_PASTE(a, b) a##b
