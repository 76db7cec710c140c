#include "stream/mailbox.h"

#include <cerrno>
#include <cstddef>
#include <cstring>

#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace kachel::doctor {
namespace {

/// Anyone can list a socket's address, so that is only the start of the name. A letter must quote all of it.
constexpr std::string_view kPrefix = "kachel-doctor-";
constexpr size_t kRandomLetters = 48;
constexpr size_t kAddressLength = kPrefix.size() + kRandomLetters / 2;
static_assert(kPrefix.size() + kRandomLetters < Mailbox::kNameBytes);

struct Address {
    explicit Address(const char* name) {
        const size_t length = strnlen(name, kAddressLength);
        std::memcpy(path.sun_path + 1, name, length);
        size = socklen_t(offsetof(sockaddr_un, sun_path) + 1 + length);
    }

    sockaddr_un path{AF_UNIX, {}};
    socklen_t size;
};

/// The name, with room for a descriptor and the sender's credentials.
struct Message {
    Message() {
        header.msg_iov = &part;
        header.msg_iovlen = 1;
        header.msg_control = control;
        header.msg_controllen = sizeof control;
    }

    char name[Mailbox::kNameBytes] = {};
    iovec part{name, sizeof name - 1};
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof(ucred)) + CMSG_SPACE(sizeof(int))] = {};
    msghdr header{};
};

Descriptor open_socket() {
    return Descriptor(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
}

bool send(const char* name, Message& message, int flags) {
    Address address(name);
    std::strncpy(message.name, name, sizeof message.name - 1);
    message.header.msg_name = &address.path;
    message.header.msg_namelen = address.size;
    const Descriptor sender = open_socket();
    return TEMP_FAILURE_RETRY(sendmsg(sender.get(), &message.header, flags | MSG_NOSIGNAL)) > 0 || errno == EAGAIN;
}

}  // namespace

std::optional<Mailbox> Mailbox::open() {
    unsigned char random[kRandomLetters];
    if (getrandom(random, sizeof random, 0) < 0) return std::nullopt;
    Mailbox mailbox;
    mailbox.name_ = kPrefix;
    for (const unsigned char byte : random) mailbox.name_ += char('a' + byte % 26);
    mailbox.socket_ = open_socket();
    const Address address(mailbox.name_.c_str());
    const int yes = 1;
    if (!mailbox.socket_ || setsockopt(mailbox.descriptor(), SOL_SOCKET, SO_PASSCRED, &yes, sizeof yes) != 0 ||
        bind(mailbox.descriptor(), reinterpret_cast<const sockaddr*>(&address.path), address.size) != 0) {
        return std::nullopt;
    }
    return mailbox;
}

std::optional<Mailbox::Letter> Mailbox::receive() {
    for (;;) {
        Message message;
        if (recvmsg(descriptor(), &message.header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) < 0) return std::nullopt;
        ucred sender{};
        Descriptor ring;
        for (cmsghdr* part = CMSG_FIRSTHDR(&message.header); part; part = CMSG_NXTHDR(&message.header, part)) {
            if (part->cmsg_type == SCM_CREDENTIALS) std::memcpy(&sender, CMSG_DATA(part), sizeof sender);
            if (part->cmsg_type != SCM_RIGHTS) continue;
            for (size_t offset = 0; CMSG_LEN(offset) < part->cmsg_len; offset += sizeof(int)) {
                int number = -1;
                std::memcpy(&number, CMSG_DATA(part) + offset, sizeof number);
                ring = Descriptor(number);
            }
        }
        if (ring && message.name == name_) return Letter{sender.pid, std::move(ring)};
    }
}

bool Mailbox::post(const char* name, const Descriptor& ring) {
    Message message;
    const int number = ring.get();
    auto* part = reinterpret_cast<cmsghdr*>(message.control);
    part->cmsg_level = SOL_SOCKET;
    part->cmsg_type = SCM_RIGHTS;
    part->cmsg_len = CMSG_LEN(sizeof number);
    std::memcpy(CMSG_DATA(part), &number, sizeof number);
    message.header.msg_controllen = CMSG_SPACE(sizeof number);
    return send(name, message, 0);
}

bool Mailbox::knock(const char* name) {
    Message message;
    message.header.msg_controllen = 0;
    return send(name, message, MSG_DONTWAIT);
}

}  // namespace kachel::doctor
