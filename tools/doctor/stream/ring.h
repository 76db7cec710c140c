#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "stream/descriptor.h"
#include "stream/record.h"

/// Shared memory that carries one process's records to the doctor, and outlives a crash.
namespace kachel::doctor {

inline constexpr uint32_t kRingBytes = 4 << 20;

/// The records are mapped twice in a row after this, so that none wraps. Positions count bytes, modulo 2^32.
struct Ring {
    struct Unmap {
        void operator()(Ring* ring) const;
    };
    using Mapping = std::unique_ptr<Ring, Unmap>;

    /// A multiple of any page size.
    static constexpr uint32_t kHeaderBytes = 64 << 10;

    unsigned char* at(uint32_t position) {
        return reinterpret_cast<unsigned char*>(this) + kHeaderBytes + position % kRingBytes;
    }

    alignas(64) std::atomic<uint32_t> written;
    alignas(64) std::atomic<uint32_t> read;
    std::atomic<uint32_t> is_abandoned;  ///< By either side.
};

/// For one thread at a time.
class RingWriter {
public:
    /// Makes a ring and posts it to the mailbox, whose name must outlive it.
    static std::optional<RingWriter> open(const char* mailbox);

    /// Waits while the ring is full. Returns false if the doctor has stopped reading.
    bool write(const Record& record, const uint64_t* words, const void* payload) {
        const auto size = uint32_t(record.size());
        if (size > room_ && !make_room(size)) return false;
        auto* into = reinterpret_cast<Record*>(ring_->at(written_));
        *into = record;
        auto* next = reinterpret_cast<uint64_t*>(into + 1);
        for (int word = 0; word < record.word_count; ++word) *next++ = words[word];
        if (record.payload_size != 0) std::memcpy(next, payload, record.payload_size);
        room_ -= size;
        written_ += size;
        ring_->written.store(written_, std::memory_order_release);
        return true;
    }

private:
    bool make_room(uint32_t size);

    Ring::Mapping ring_;
    const char* mailbox_ = nullptr;
    uint32_t written_ = 0;
    uint32_t room_ = kRingBytes / 2;  ///< Until the doctor is woken next.
};

/// Trusts nothing in the ring: a stray write of the program's can land there.
class RingReader {
public:
    static std::optional<RingReader> open(const Descriptor& memory);

    RingReader(RingReader&&) = default;
    RingReader& operator=(RingReader&&) = default;
    ~RingReader();

    /// Hands on all that is written by now, by way of `scratch`. Returns false if records are lost from here on.
    bool drain(RecordSink& sink, std::vector<uint64_t>& scratch);

private:
    explicit RingReader(Ring::Mapping ring) : ring_(std::move(ring)) {}

    Ring::Mapping ring_;
    uint32_t read_ = 0;
};

}  // namespace kachel::doctor
