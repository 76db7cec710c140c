#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kachel/base/result.h"
#include "stream/descriptor.h"

namespace kachel::doctor {

/// With `errno`'s text after it.
Error system_error(const std::string& what, ErrorCode code = ErrorCode::Io);

/// A process that the doctor started. It is killed if it outlives this.
class Child {
public:
    /// Negative: the doctor's own.
    struct Streams {
        int input = -1;
        int output = -1;
        int errors = -1;
    };

    /// Searches `PATH`, and uses no shell. `environment` ends in a null.
    static Result<Child> start(const std::vector<std::string>& command, Streams streams,
                               char* const* environment = environ);

    Child(Child&& other) noexcept : id_(other.id_), status_(std::exchange(other.status_, 0)) {}
    ~Child();

    pid_t id() const { return id_; }
    /// As `waitpid` gives it, once the process has ended. Never waits.
    std::optional<int> status();
    int wait();
    void send(int signal);

private:
    explicit Child(pid_t id) : id_(id) {}

    pid_t id_;
    std::optional<int> status_;
};

struct Pipe {
    static Result<Pipe> open(int flags = 0);

    Descriptor reading, writing;
};

/// Pointers to the strings, and then a null.
std::vector<char*> to_pointers(const std::vector<std::string>& strings);

}  // namespace kachel::doctor
