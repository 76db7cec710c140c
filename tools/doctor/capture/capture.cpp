#include "capture/capture.h"

#include <cerrno>
#include <list>

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include "capture/interruptions.h"
#include "capture/preload.h"
#include "stream/mailbox.h"
#include "stream/ring.h"

namespace kachel::doctor {
namespace {

/// How stale the doctor's view of a slow program may be. A fast one wakes it.
constexpr int kReadEveryMilliseconds = 100;

/// The processes that have sent a ring.
class Patients {
public:
    explicit Patients(ProcessSink& sink) : sink_(sink) {}

    bool is_empty() const { return patients_.empty(); }
    bool has_lost_records() const { return has_lost_records_; }

    void admit_from(Mailbox& mailbox) {
        while (std::optional<Mailbox::Letter> letter = mailbox.receive()) {
            // After `exec`, the same process is another program.
            read([&](pid_t id) { return id == letter->sender || has_ended(id); });
            std::optional<RingReader> ring = RingReader::open(letter->ring);
            if (ring) patients_.push_back({letter->sender, std::move(*ring), sink_.begin_process()});
            has_lost_records_ |= !ring;
        }
    }

    /// Reads every ring, for the last time if `is_over` says so of its process.
    template <class Predicate>
    void read(Predicate is_over) {
        for (auto patient = patients_.begin(); patient != patients_.end();) {
            const bool is_last = is_over(patient->id);
            const bool is_intact = patient->ring.drain(*patient->records, scratch_);
            has_lost_records_ |= !is_intact;
            if (is_intact && !is_last) {
                ++patient;
                continue;
            }
            sink_.end_process(std::move(patient->records));
            patient = patients_.erase(patient);
        }
    }

    static bool has_ended(pid_t id) { return kill(id, 0) != 0 && errno == ESRCH; }

private:
    struct Patient {
        pid_t id;
        RingReader ring;
        std::unique_ptr<RecordSink> records;
    };

    ProcessSink& sink_;
    std::list<Patient> patients_;
    std::vector<uint64_t> scratch_;
    bool has_lost_records_ = false;
};

Result<Child> start(const Launch& launch, const Preload& preload) {
    Descriptor log;
    if (!launch.log.empty()) {
        log = Descriptor(open(launch.log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
        if (!log) return system_error("cannot write '" + launch.log + "'");
    }
    return Child::start(launch.command, {-1, log.get(), log.get()}, to_pointers(preload.environment).data());
}

}  // namespace

Result<Outcome> capture(const Launch& launch, ProcessSink& sink) {
    std::optional<Mailbox> mailbox = Mailbox::open();
    if (!mailbox) return system_error("cannot open a socket for the program's calls");
    KACHEL_ASSIGN(const Preload preload, Preload::prepare(launch, mailbox->name()));
    KACHEL_ASSIGN(Pipe signals, Pipe::open(O_NONBLOCK));
    Interruptions interruptions(std::move(signals));
    KACHEL_ASSIGN(Child program, start(launch, preload));

    Patients patients(sink);
    std::optional<int> status;
    while (!status) {
        pollfd events[] = {{mailbox->descriptor(), POLLIN, 0}, {interruptions.descriptor(), POLLIN, 0}};
        poll(events, std::size(events), patients.is_empty() ? 10 * kReadEveryMilliseconds : kReadEveryMilliseconds);
        interruptions.pass_on(program);
        status = program.status();
        patients.admit_from(*mailbox);
        patients.read([&](pid_t id) { return status || Patients::has_ended(id); });
    }
    // Ctrl-C can end the program before it reaches the doctor.
    interruptions.pass_on(program);

    Outcome outcome;
    outcome.exit_status = WIFEXITED(*status) ? WEXITSTATUS(*status) : 0;
    outcome.signal = WIFSIGNALED(*status) ? WTERMSIG(*status) : 0;
    outcome.was_interrupted = interruptions.has_any();
    outcome.has_lost_records = patients.has_lost_records();
    return outcome;
}

}  // namespace kachel::doctor
