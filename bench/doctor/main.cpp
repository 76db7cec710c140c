// bench-doctor [FRAMES [ROUNDS [PROFILE]]]: what the doctor and `apitrace trace` cost for each call.
// See docs/doctor-capture.md.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <functional>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include "capture/child.h"
#include "doctor.h"

using namespace kachel;
using namespace kachel::doctor;

namespace {

/// CPU seconds, the kernel's included.
struct Cost {
    static Cost so_far() { return {seconds(RUSAGE_CHILDREN), seconds(RUSAGE_SELF)}; }
    double total() const { return program + doctor; }

    double program = 0;
    double doctor = 0;

private:
    static double seconds(int whose) {
        rusage usage{};
        getrusage(whose, &usage);
        return double(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
               1e-6 * double(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    }
};

struct Contender {
    /// Keeps the cheapest run, since other work on the machine only adds.
    Result<void> measure() {
        const Cost before = Cost::so_far();
        KACHEL_TRY(run());
        const Cost after = Cost::so_far();
        best = {std::min(best.program, after.program - before.program),
                std::min(best.doctor, after.doctor - before.doctor)};
        return {};
    }

    const char* name;
    std::function<Result<void>()> run;
    Cost best{1e9, 1e9};
};

class Discard : public ProcessSink, public RecordSink {
public:
    std::unique_ptr<RecordSink> begin_process() override { return std::make_unique<Discard>(); }
    void end_process(std::unique_ptr<RecordSink>) override {}
    void take(const Record&) override {}
};

Result<void> check(bool has_succeeded) {
    if (!has_succeeded) return Error{ErrorCode::Driver, "the workload failed"};
    return {};
}

Result<void> check(const Outcome& outcome) {
    return check(outcome.exit_status == 0 && outcome.signal == 0 && !outcome.has_lost_records);
}

Result<void> run_alone(const std::vector<std::string>& command) {
    const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    KACHEL_ASSIGN(Child child, Child::start(command, {-1, -1, nowhere.get()}));
    return check(child.wait() == 0);
}

Result<void> run_traced(const std::vector<std::string>& workload) {
    const std::string trace = std::filesystem::temp_directory_path() / fmt::format("bench-doctor-{}.trace", getpid());
    Result<void> result = run_alone({"apitrace", "trace", "--api=egl", "-o", trace, workload[0], workload[1]});
    std::filesystem::remove(trace);
    return result;
}

Result<void> run_captured(const std::vector<std::string>& workload) {
    Discard sink;
    KACHEL_ASSIGN(const Outcome outcome, capture({workload}, sink));
    return check(outcome);
}

Result<void> run_examined(const std::vector<std::string>& workload, const GpuProfile& gpu, uint64_t& calls) {
    KACHEL_ASSIGN(const Visit visit, examine({gpu, workload}));
    calls = visit.calls;
    return check(visit.outcome);
}

/// Returns whether the targets are met.
Result<bool> compare(const std::vector<std::string>& workload, int rounds, std::string_view profile) {
    KACHEL_ASSIGN(const GpuProfile gpu, find_gpu_profile(profile));
    uint64_t calls = 0;
    Contender contenders[] = {{"alone", [&] { return run_alone(workload); }},
                              {"apitrace trace", [&] { return run_traced(workload); }},
                              {"layer, records only read", [&] { return run_captured(workload); }},
                              {"layer, records analysed", [&] { return run_examined(workload, gpu, calls); }}};
    for (int round = 0; round < rounds; ++round) {
        for (Contender& contender : contenders) KACHEL_TRY(contender.measure());
    }

    const auto& [alone, traced, captured, examined] = contenders;
    const auto nanoseconds = [&](double seconds) { return 1e9 * seconds / double(calls); };
    const auto share = [&](const Cost& cost) {
        return (cost.total() - contenders[0].best.total()) / (contenders[1].best.total() - contenders[0].best.total());
    };
    fmt::print("{} calls, which take {:.0f} ns each alone. CPU time added to a call, in ns:\n\n", calls,
               nanoseconds(alone.best.program));
    fmt::print("{:26}{:>8}{:>8}{:>8}{:>13}\n", "", "program", "doctor", "both", "of apitrace");
    for (const Contender* contender : {&traced, &captured, &examined}) {
        const Cost& cost = contender->best;
        fmt::print("{:26}{:8.0f}{:8.0f}{:8.0f}{:12.0f}%\n", contender->name,
                   nanoseconds(cost.program - alone.best.program), nanoseconds(cost.doctor - alone.best.doctor),
                   nanoseconds(cost.total() - alone.best.total()), 100 * share(cost));
    }
    const double million_calls = 1e6 * examined.best.doctor / double(calls);
    fmt::print("\nA million calls are analysed in {:.3f} s.\n", million_calls);
    return share(examined.best) < 0.5 && million_calls < 1;
}

}  // namespace

int main(int argc, char** argv) {
    // Mesa checks every call and draws nothing, so that drawing does not drown the difference.
    setenv("GALLIUM_NOOP", "1", 1);
    const int rounds = argc > 2 ? std::atoi(argv[2]) : 5;
    const Result<bool> meets_targets =
        compare({WORKLOAD, argc > 1 ? argv[1] : "1000"}, std::max(rounds, 1), argc > 3 ? argv[3] : "generic");
    if (!meets_targets) fmt::print(stderr, "bench-doctor: {}\n", meets_targets.error().message);
    return !meets_targets ? 2 : *meets_targets ? 0 : 1;
}
