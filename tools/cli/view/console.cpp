#include "view/console.h"

#include <array>
#include <csignal>
#include <string_view>

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

namespace kachel::cli {
namespace {

/// An arrow arrives as Escape, [ or O, and a letter from A to D.
void press_all(std::string_view keys, Input& input) {
    using Arrow = Input::Arrow;
    constexpr Arrow kArrows[] = {Arrow::Up, Arrow::Down, Arrow::Right, Arrow::Left};
    while (!keys.empty()) {
        const bool is_arrow = keys.size() >= 3 && keys[0] == '\x1b' && keys[2] >= 'A' && keys[2] <= 'D';
        is_arrow ? input.press(kArrows[keys[2] - 'A']) : input.press(keys[0]);
        keys.remove_prefix(is_arrow ? 3 : 1);
    }
}

}  // namespace

Console::Console() : wakeups_(eventfd(0, EFD_CLOEXEC)) {
    sigset_t endings;
    sigemptyset(&endings);
    for (const int ending : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&endings, ending);
    signals_ = signalfd(-1, &endings, SFD_CLOEXEC);
    if (signals_ >= 0) pthread_sigmask(SIG_BLOCK, &endings, nullptr);

    // A job in the background would be stopped for touching its terminal.
    if (const pid_t foreground = tcgetpgrp(STDIN_FILENO); foreground > 0 && foreground != getpgrp()) return;
    keys_ = STDIN_FILENO;
    termios settings{};
    if (tcgetattr(keys_, &settings) != 0) return;
    old_settings_ = settings;
    settings.c_lflag &= ~tcflag_t(ICANON | ECHO);
    settings.c_cc[VMIN] = 1;
    settings.c_cc[VTIME] = 0;
    // Stopped or killed, the program could not give the screen or the terminal back.
    settings.c_cc[VSUSP] = settings.c_cc[VQUIT] = _POSIX_VDISABLE;
    tcsetattr(keys_, TCSANOW, &settings);
}

Console::~Console() {
    if (old_settings_) tcsetattr(STDIN_FILENO, TCSAFLUSH, &*old_settings_);
    close(signals_);
    close(wakeups_);
}

void Console::wait(Timeout timeout, Input& input) {
    std::array<pollfd, 3> sources{{{keys_, POLLIN}, {signals_, POLLIN}, {wakeups_, POLLIN}}};
    if (poll(sources.data(), sources.size(), timeout ? int(timeout->count()) : -1) <= 0) return;
    const auto& [keys, signals, wakeups] = sources;
    if (keys.revents != 0) read_keys(input);
    if (signals.revents != 0) input.quits = true;
    if (eventfd_t count = 0; wakeups.revents != 0) eventfd_read(wakeups_, &count);
}

void Console::wake() const {
    eventfd_write(wakeups_, 1);
}

void Console::read_keys(Input& input) {
    std::array<char, 1024> keys{};
    const ssize_t count = read(keys_, keys.data(), keys.size());
    if (count > 0) return press_all({keys.data(), size_t(count)}, input);
    keys_ = -1;  // At its end, the input would be ready for ever.
}

}  // namespace kachel::cli
