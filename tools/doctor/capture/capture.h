#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "kachel/base/result.h"
#include "stream/record.h"

namespace kachel::doctor {

struct Launch {
    std::vector<std::string> command;
    std::vector<std::pair<std::string, std::string>> environment;  ///< Beyond the doctor's own.
    std::string log;  ///< A file to take its standard output and error. Empty: it shares the doctor's.
};

struct Outcome {
    int exit_status = 0;
    int signal = 0;                 ///< That ended it, or 0.
    bool was_interrupted = false;   ///< The doctor was asked to stop, as by Ctrl-C.
    bool has_lost_records = false;  ///< A process overwrote its ring or lost touch, and was not followed further.
};

/// Follows the processes of a command that use EGL.
class ProcessSink {
public:
    virtual ~ProcessSink() = default;
    virtual std::unique_ptr<RecordSink> begin_process() = 0;
    /// Gives the sink back after its last record.
    virtual void end_process(std::unique_ptr<RecordSink> records) = 0;
};

/// Runs a command under the layer until it ends. Fails only if it cannot be started. It handles the doctor's
/// signals meanwhile, so only one runs at a time.
Result<Outcome> capture(const Launch& launch, ProcessSink& sink);

}  // namespace kachel::doctor
