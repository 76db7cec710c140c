#include <new>

#include "commands.h"
#include "terminal.h"

namespace {

using namespace kachel;

constexpr int kBadInput = 2;
constexpr int kNoDriver = 3;

Result<void> run(int argc, const char* const* argv) {
    KACHEL_ASSIGN(const std::optional<cli::Options> options, cli::parse_arguments(argc, argv));
    if (!options) return {};
    if (options->command == cli::Options::Command::Info) return cli::info();
    return options->command == cli::Options::Command::View ? cli::view(*options) : cli::render(*options);
}

}  // namespace

int main(int argc, char** argv) try {
    const Result<void> result = run(argc, argv);
    if (result) return 0;
    cli::complain("error", result.error().message);
    return result.error().code == ErrorCode::InvalidInput || result.error().code == ErrorCode::Io ? kBadInput
                                                                                                  : kNoDriver;
} catch (const std::bad_alloc&) {
    cli::complain("error", "there is not enough memory for this input");
    return kBadInput;
}
