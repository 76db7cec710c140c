#pragma once

#include <string_view>

#include <gtest/gtest.h>

#include "kachel/base/result.h"

namespace kachel::test {

template <class T>
testing::AssertionResult succeeded(const Result<T>& result) {
    return result ? testing::AssertionSuccess() : testing::AssertionFailure() << result.error().message;
}

/// Whether `result` is an error whose message contains `words`.
template <class T>
testing::AssertionResult failed_with(const Result<T>& result, std::string_view words) {
    if (result) return testing::AssertionFailure() << "it succeeded";
    if (result.error().message.find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the message is: " << result.error().message;
}

}  // namespace kachel::test
