#pragma once

#include <algorithm>
#include <vector>

#include "stream/record.h"

namespace kachel::doctor {

/// A record that can be changed.
class RecordCopy {
public:
    explicit RecordCopy(const Record& record) : memory_(record.size() / sizeof(uint64_t)) {
        std::memcpy(memory_.data(), &record, record.size());
    }
    RecordCopy(Record header, Span<const uint64_t> words, Bytes payload) {
        header.word_count = uint8_t(words.size());
        header.payload_size = uint32_t(payload.size());
        memory_.resize(header.size() / sizeof(uint64_t));
        record() = header;
        std::copy(payload.begin(), payload.end(),
                  reinterpret_cast<unsigned char*>(std::copy(words.begin(), words.end(), &word(0))));
    }

    Record& record() { return *reinterpret_cast<Record*>(memory_.data()); }
    uint64_t& word(int index) { return memory_.at(sizeof(Record) / sizeof(uint64_t) + index); }

private:
    std::vector<uint64_t> memory_;
};

}  // namespace kachel::doctor
