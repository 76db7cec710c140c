#include "kachel/base/assert.h"

#include <cstdio>
#include <cstdlib>

namespace kachel::detail {

void assertion_failed(const char* message, const char* file, int line) {
    std::fprintf(stderr, "kachel: %s (%s:%d)\n", message, file, line);
    std::abort();
}

}  // namespace kachel::detail
