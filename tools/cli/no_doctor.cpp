#include "commands.h"

namespace kachel::cli {

Result<int> run_doctor(const Options& /*options*/) {
    return Error{ErrorCode::InvalidInput,
                 "this build has no doctor, which needs Linux and the CMake option KACHEL_DOCTOR; "
                 "record the program with apitrace, and examine the trace there"};
}

}  // namespace kachel::cli
