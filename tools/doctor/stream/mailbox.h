#pragma once

#include <optional>
#include <string>

#include "stream/descriptor.h"

namespace kachel::doctor {

/// Tells the layer the name of the doctor's mailbox.
inline constexpr const char* kMailboxVariable = "KACHEL_DOCTOR_MAILBOX";

/// Where processes hand the doctor their rings, and wake it. It is an abstract socket: it leaves no file behind, ends
/// with the doctor, and needs no descriptor to stay open in the program.
class Mailbox {
public:
    struct Letter {
        pid_t sender;
        Descriptor ring;
    };

    static constexpr size_t kNameBytes = 64;

    /// Sets `errno` if it fails.
    static std::optional<Mailbox> open();

    const std::string& name() const { return name_; }
    /// Readable when there is a letter or a knock.
    int descriptor() const { return socket_.get(); }
    /// The next, if any. Never waits.
    std::optional<Letter> receive();

    /// These two return whether the doctor is still there.
    static bool post(const char* name, const Descriptor& ring);
    static bool knock(const char* name);

private:
    Descriptor socket_;
    std::string name_;
};

}  // namespace kachel::doctor
