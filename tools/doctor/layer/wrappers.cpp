// A wrapper for each function and route. They only name their call, and share the rest by signature.

#include "layer/invocation.h"
#include "layer/routes.h"
#include "stream/api.h"

namespace kachel::doctor::layer {
namespace {

template <class Signature>
struct Interceptor;

template <class Result, class... Arguments>
struct Interceptor<Result(Arguments...)> {
    [[gnu::noinline]] Result operator()(Arguments... arguments) const {
        constexpr size_t kCount = sizeof...(Arguments);
        uint64_t words[kCount + 1] = {to_word(arguments)...};
        Invocation invocation{call, route, site, words, kCount + !std::is_void_v<Result>};
        begin(invocation);
        const auto function = reinterpret_cast<Result (*)(Arguments...)>(invocation.function);
        if (!function) return Result();
        if constexpr (std::is_void_v<Result>) {
            function(arguments...);
            end(invocation);
        } else {
            const Result result = function(arguments...);
            words[kCount] = to_word(result);
            end(invocation);
            if constexpr (std::is_floating_point_v<Result>) {
                return result;
            } else {
                return Result(words[kCount]);  // NOLINT(performance-no-int-to-ptr)
            }
        }
    }

    Call call;
    uint8_t route;
    const void* site;
};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming): declarations, with Khronos's names
#define KACHEL_WRAPPER(wrapper, route, name, result, parameters, arguments)                             \
    result wrapper parameters {                                                                         \
        return Interceptor<decltype(::name)>{Call::name, route, __builtin_return_address(0)} arguments; \
    }

#define KACHEL_CALL(name, core, ...)                                                                                \
    extern "C"                                                                                                      \
        [[gnu::visibility("default")]] KACHEL_WRAPPER(name, kLinkedRoute, name, __VA_ARGS__) static KACHEL_WRAPPER( \
            name##_1, 1, name,                                                                                      \
            __VA_ARGS__) static KACHEL_WRAPPER(name##_2, 2, name,                                                   \
                                               __VA_ARGS__) static KACHEL_WRAPPER(name##_3, 3, name, __VA_ARGS__)
#include "calls.inc"
#undef KACHEL_CALL

void* wrapper_of(Call function, int route) {
    static void* const kWrappers[][kRoutes] = {
#define KACHEL_CALL(name, ...) {(void*)name, (void*)name##_1, (void*)name##_2, (void*)name##_3},
#include "calls.inc"
#undef KACHEL_CALL
    };
    return kWrappers[size_t(function)][route];
}
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

}  // namespace kachel::doctor::layer
