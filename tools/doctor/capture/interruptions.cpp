#include "capture/interruptions.h"

#include <atomic>
#include <cerrno>
#include <chrono>
#include <thread>

#include <fcntl.h>

namespace kachel::doctor {
namespace {

constexpr int kInterruptionsToKill = 3;

std::atomic<int> signal_pipe{-1};

void report(int signal) {
    const int saved_errno = errno;
    const auto byte = char(signal);
    [[maybe_unused]] const ssize_t written = write(signal_pipe.load(), &byte, 1);
    errno = saved_errno;
}

}  // namespace

Interruptions::Interruptions(Pipe signals) : signals_(std::move(signals)) {
    signal_pipe.store(signals_.writing.get());
    struct sigaction action {};
    action.sa_handler = report;
    action.sa_flags = SA_RESTART | SA_NOCLDSTOP;
    for (size_t index = 0; index < std::size(kSignals); ++index) {
        sigaction(kSignals[index], nullptr, &previous_[index]);
        // A background job ignores Ctrl-C, and so must its program.
        const bool stays_ignored = previous_[index].sa_handler == SIG_IGN && kSignals[index] != SIGCHLD;
        if (!stays_ignored) sigaction(kSignals[index], &action, nullptr);
    }
    start_witness();
}

Interruptions::~Interruptions() {
    witness_.reset();
    for (size_t index = 0; index < std::size(kSignals); ++index) sigaction(kSignals[index], &previous_[index], nullptr);
}

void Interruptions::start_witness() {
    witness_.reset();
    Result<Pipe> input = Pipe::open();
    const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    if (!input) return;
    // It ends with its input, and so with the doctor.
    Result<Child> witness = Child::start({"cat"}, {input->reading.get(), nowhere.get(), nowhere.get()});
    if (witness) witness_.emplace(*std::move(witness));
    witness_input_ = std::move(input->writing);
}

int Interruptions::take_signal() {
    int signal = 0;
    for (char byte = 0; read(descriptor(), &byte, 1) == 1;) {
        if (byte != SIGCHLD) signal = static_cast<unsigned char>(byte);
    }
    return signal;
}

void Interruptions::pass_on(Child& program) {
    const int signal = take_signal();
    if (signal == 0) return;
    const auto has_witness_died = [&] { return witness_ && witness_->status(); };
    for (int wait = 0; wait < 25 && !has_witness_died() && !program.status(); ++wait) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    // `timeout` signals both its child and the group.
    take_signal();
    const bool went_to_group = has_witness_died();
    if (went_to_group) start_witness();
    if (++count_ >= kInterruptionsToKill) program.send(SIGKILL);
    if (!went_to_group || getpgid(program.id()) != getpgrp()) program.send(signal);
}

}  // namespace kachel::doctor
