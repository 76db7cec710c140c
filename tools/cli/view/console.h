#pragma once

#include <termios.h>

#include "view/screen.h"

namespace kachel::cli {

/// Input with no window system: single keys from the terminal, and the signals that ask a program to end.
class Console {
public:
    /// Call it before any thread starts, so that all of them leave those signals to `wait`.
    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    /// Gives the terminal its settings back.
    ~Console();

    void wait(Timeout timeout, Input& input);
    /// Ends a `wait`, from any thread.
    void wake() const;

private:
    void read_keys(Input& input);

    int keys_ = -1;
    int signals_ = -1;
    int wakeups_ = -1;
    std::optional<termios> old_settings_;
};

}  // namespace kachel::cli
