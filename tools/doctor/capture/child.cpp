#include "capture/child.h"

#include <cerrno>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

namespace kachel::doctor {

Error system_error(const std::string& what, ErrorCode code) {
    return {code, what + ": " + std::strerror(errno)};
}

std::vector<char*> to_pointers(const std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    for (size_t index = 0; index < strings.size(); ++index) pointers[index] = const_cast<char*>(strings[index].c_str());
    return pointers;
}

Result<Child> Child::start(const std::vector<std::string>& command, Streams streams, char* const* environment) {
    if (command.empty()) return Error{ErrorCode::InvalidInput, "there is no command to run"};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (streams.input >= 0) posix_spawn_file_actions_adddup2(&actions, streams.input, STDIN_FILENO);
    if (streams.output >= 0) posix_spawn_file_actions_adddup2(&actions, streams.output, STDOUT_FILENO);
    if (streams.errors >= 0) posix_spawn_file_actions_adddup2(&actions, streams.errors, STDERR_FILENO);
    pid_t id = 0;
    const int error =
        posix_spawnp(&id, command[0].c_str(), &actions, nullptr, to_pointers(command).data(), environment);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    if (error != 0) return system_error("cannot run '" + command[0] + "'", ErrorCode::InvalidInput);
    return Child(id);
}

Child::~Child() {
    send(SIGKILL);
    wait();
}

int Child::wait() {
    if (!status_) TEMP_FAILURE_RETRY(waitpid(id_, &status_.emplace(), 0));
    return *status_;
}

std::optional<int> Child::status() {
    int status = 0;
    if (!status_ && waitpid(id_, &status, WNOHANG) != 0) status_ = status;
    return status_;
}

void Child::send(int signal) {
    if (!status()) kill(id_, signal);
}

Result<Pipe> Pipe::open(int flags) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | flags) != 0) return system_error("cannot make a pipe");
    return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace kachel::doctor
