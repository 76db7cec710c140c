#include "platform/kms/uevents.h"

#include <algorithm>
#include <charconv>

#include <linux/netlink.h>
#include <sys/socket.h>
#include <sys/sysmacros.h>

#include "base/fail.h"

namespace kachel::kms {
namespace {

std::string_view field(std::string_view message, std::string_view key) {
    while (!message.empty()) {
        const std::string_view entry = message.substr(0, message.find('\0'));
        if (entry.substr(0, key.size()) == key) return entry.substr(key.size());
        message.remove_prefix(std::min(entry.size() + 1, message.size()));
    }
    return {};
}

std::optional<uint32_t> number(std::string_view text) {
    uint32_t value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return {};
    return value;
}

}  // namespace

Result<Descriptor> open_uevent_socket() {
    Descriptor descriptor(socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_KOBJECT_UEVENT));
    sockaddr_nl address{};
    address.nl_family = AF_NETLINK;
    address.nl_groups = 1;  // The kernel's own messages, not udev's.
    if (!descriptor || bind(descriptor.get(), reinterpret_cast<sockaddr*>(&address), sizeof(address)) != 0)
        return fail(ErrorCode::Io, "cannot listen to the kernel's uevents: {}", errno_text());
    return descriptor;
}

std::optional<Hotplug> receive_hotplug(const Descriptor& socket, dev_t card) {
    char message[4096];  // The kernel's limit is half this.
    sockaddr_nl sender{};
    socklen_t sender_size = sizeof(sender);
    const ssize_t size =
        recvfrom(socket.get(), message, sizeof(message), 0, reinterpret_cast<sockaddr*>(&sender), &sender_size);
    if (size < 0 && errno == ENOBUFS) return Hotplug{};  // Messages were lost.
    if (size < 0 || sender.nl_pid != 0) return {};
    return parse_uevent({message, size_t(size)}, card);
}

std::optional<Hotplug> parse_uevent(std::string_view message, dev_t card) {
    if (field(message, "SUBSYSTEM=") != "drm" || number(field(message, "MAJOR=")) != major(card) ||
        number(field(message, "MINOR=")) != minor(card))
        return {};
    return Hotplug{number(field(message, "CONNECTOR=")).value_or(0)};
}

}  // namespace kachel::kms
