#include "stream/ring.h"

#include <algorithm>
#include <cstddef>
#include <ctime>

#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "stream/mailbox.h"

namespace kachel::doctor {
namespace {

constexpr size_t kFileBytes = Ring::kHeaderBytes + kRingBytes;
constexpr size_t kMappedBytes = kFileBytes + kRingBytes;
static_assert(Record::size_of(UINT8_MAX, kMaxPayloadBytes) <= kRingBytes / 2);

Ring::Mapping map(const Descriptor& memory) {
    constexpr int kAccess = PROT_READ | PROT_WRITE;
    void* start = mmap(nullptr, kMappedBytes, kAccess, MAP_SHARED, memory.get(), 0);
    if (start == MAP_FAILED) return nullptr;
    Ring::Mapping ring(static_cast<Ring*>(start));
    void* again = static_cast<char*>(start) + kFileBytes;
    if (mmap(again, kRingBytes, kAccess, MAP_SHARED | MAP_FIXED, memory.get(), Ring::kHeaderBytes) != again)
        ring.reset();
    return ring;
}

void wait_briefly_for_change(std::atomic<uint32_t>& word, uint32_t seen) {
    const timespec patience{0, 100'000'000};
    syscall(SYS_futex, &word, FUTEX_WAIT, seen, &patience);
}

void wake(std::atomic<uint32_t>& word) {
    syscall(SYS_futex, &word, FUTEX_WAKE, 1);
}

/// A thread that is cancelled in a system call would take the writer's lock with it.
class NoCancellation {
public:
    NoCancellation() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &previous_); }
    ~NoCancellation() { pthread_setcancelstate(previous_, nullptr); }

private:
    int previous_ = 0;
};

/// Past its limit on the size of files, a process is killed.
bool may_make_file() {
    rlimit limit{};
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= kFileBytes;
}

bool is_whole_record(const Record& record, size_t bytes_left) {
    return bytes_left >= sizeof record && record.call <= Call::PictureNote && record.thread != 0 &&
           record.payload_size <= kMaxPayloadBytes && record.size() <= bytes_left &&
           *reinterpret_cast<const unsigned char*>(&record.is_inserted) <= 1;
}

}  // namespace

void Ring::Unmap::operator()(Ring* ring) const {
    munmap(ring, kMappedBytes);
}

std::optional<RingWriter> RingWriter::open(const char* mailbox) {
    const NoCancellation no_cancellation;
    const Descriptor memory(memfd_create("kachel-doctor-ring", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!memory || !may_make_file() || ftruncate(memory.get(), kFileBytes) != 0 ||
        fcntl(memory.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0) {
        return std::nullopt;
    }
    RingWriter writer;
    writer.ring_ = map(memory);
    writer.mailbox_ = mailbox;
    if (!writer.ring_ || !Mailbox::post(mailbox, memory)) return std::nullopt;
    return writer;
}

bool RingWriter::make_room(uint32_t size) {
    const NoCancellation no_cancellation;
    // A program that is out of descriptors cannot knock, but the doctor also reads unasked.
    constexpr int kPatience = 10;
    for (int unanswered = 0; unanswered < kPatience && !ring_->is_abandoned.load();) {
        // A knock each half of the ring lets the doctor read one half while the program fills the other.
        unanswered = Mailbox::knock(mailbox_) ? 0 : unanswered + 1;
        const uint32_t read = ring_->read.load();
        const uint32_t unread = written_ - read;
        if (unread <= kRingBytes - size) {
            room_ = std::min(kRingBytes - unread, kRingBytes / 2);
            return true;
        }
        wait_briefly_for_change(ring_->read, read);
    }
    ring_->is_abandoned.store(1);
    return false;
}

std::optional<RingReader> RingReader::open(const Descriptor& memory) {
    struct stat file {};
    const int seals = fcntl(memory.get(), F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(memory.get(), &file) != 0 ||
        size_t(file.st_size) != kFileBytes) {
        return std::nullopt;
    }
    Ring::Mapping ring = map(memory);
    if (ring) return RingReader(std::move(ring));
    // The writer would wait for ever.
    const uint32_t yes = 1;
    [[maybe_unused]] const ssize_t written = pwrite(memory.get(), &yes, sizeof yes, offsetof(Ring, is_abandoned));
    return std::nullopt;
}

RingReader::~RingReader() {
    if (!ring_) return;
    ring_->is_abandoned.store(1);
    wake(ring_->read);
}

bool RingReader::drain(RecordSink& sink, std::vector<uint64_t>& scratch) {
    const bool has_writer_given_up = ring_->is_abandoned.load() != 0;
    const uint32_t size = ring_->written.load(std::memory_order_acquire) - read_;
    if (size > kRingBytes || size % sizeof(uint64_t) != 0) return false;
    // A copy cannot change after it is checked.
    scratch.resize(kRingBytes / sizeof(uint64_t));
    std::memcpy(scratch.data(), ring_->at(read_), size);
    read_ += size;
    if (ring_->read.exchange(read_) != read_) wake(ring_->read);

    const auto* next = reinterpret_cast<const unsigned char*>(scratch.data());
    for (const unsigned char* end = next + size; next != end;) {
        const auto& record = *reinterpret_cast<const Record*>(next);
        if (!is_whole_record(record, size_t(end - next))) return false;
        next += record.size();
        sink.take(record);
    }
    return !has_writer_given_up;
}

}  // namespace kachel::doctor
