#pragma once

#include <vector>

#include "stream/record.h"

namespace kachel::doctor {

/// A record that can be changed.
class RecordCopy {
public:
    explicit RecordCopy(const Record& record) : memory_(record.size() / sizeof(uint64_t)) {
        std::memcpy(memory_.data(), &record, record.size());
    }

    Record& record() { return *reinterpret_cast<Record*>(memory_.data()); }
    uint64_t& word(int index) { return memory_.at(sizeof(Record) / sizeof(uint64_t) + index); }

private:
    std::vector<uint64_t> memory_;
};

}  // namespace kachel::doctor
