#pragma once

#include <csignal>

#include "capture/child.h"

namespace kachel::doctor {

/// While it exists, SIGINT and SIGTERM are for the program, and do not end the doctor. There is one at a time.
class Interruptions {
public:
    /// `signals` must not block.
    explicit Interruptions(Pipe signals);
    Interruptions(const Interruptions&) = delete;
    ~Interruptions();

    /// Readable after such a signal, or when a child has ended.
    int descriptor() const { return signals_.reading.get(); }
    /// Sends the program any that it did not get as well. The third kills it.
    void pass_on(Child& program);
    bool has_any() const { return count_ > 0; }

private:
    static constexpr int kSignals[] = {SIGINT, SIGTERM, SIGCHLD};

    int take_signal();
    void start_witness();

    Pipe signals_;
    struct sigaction previous_[std::size(kSignals)] = {};
    int count_ = 0;
    /// A signal does not say whether it went to the whole process group, as Ctrl-C and `timeout` do. If it did, this
    /// idle member of the group dies of it.
    std::optional<Child> witness_;
    Descriptor witness_input_;
};

}  // namespace kachel::doctor
