#pragma once

#include <chrono>
#include <string_view>

namespace kachel::cli {

/// Prints "kachel: KIND: MESSAGE" to standard error. Control characters in a file's name stay harmless.
void complain(std::string_view kind, std::string_view message);

/// A line on a terminal that counts frames, once the work has gone on for long enough to need one.
class Progress {
public:
    explicit Progress(int total) : total_(total) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void show(int done);

private:
    using Clock = std::chrono::steady_clock;

    int total_;
    bool shown_ = false;
    Clock::time_point last_ = Clock::now();
};

}  // namespace kachel::cli
