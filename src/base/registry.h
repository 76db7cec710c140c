#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "kachel/base/assert.h"
#include "kachel/base/handle.h"

namespace kachel {

/// Owns records and hands out generation-checked handles to them. Adding may move the records.
template <class Tag, class Record>
class Registry {
public:
    Handle<Tag> add(Record record) {
        if (free_.empty()) {
            free_.push_back(uint32_t(slots_.size()));
            slots_.emplace_back();
        }
        const uint32_t index = free_.back();
        free_.pop_back();
        slots_[index].record = std::move(record);
        return {index, slots_[index].generation};
    }

    void remove(Handle<Tag> handle) {
        Slot& slot = slots_[checked(handle)];
        slot.record.reset();
        if (++slot.generation == 0) slot.generation = 1;
        free_.push_back(handle.index);
    }

    bool contains(Handle<Tag> handle) const {
        return handle.index < slots_.size() && slots_[handle.index].generation == handle.generation;
    }
    Record& operator[](Handle<Tag> handle) { return *slots_[checked(handle)].record; }
    const Record& operator[](Handle<Tag> handle) const { return *slots_[checked(handle)].record; }
    size_t size() const { return slots_.size() - free_.size(); }

    /// Calls `visit(handle, record)` for each record.
    template <class Visit>
    void for_each(Visit visit) {
        for (uint32_t index = 0; index < slots_.size(); ++index) {
            if (slots_[index].record) visit(Handle<Tag>{index, slots_[index].generation}, *slots_[index].record);
        }
    }

private:
    struct Slot {
        uint32_t generation = 1;
        std::optional<Record> record;
    };

    uint32_t checked(Handle<Tag> handle) const {
        KACHEL_ASSERT(contains(handle), "the handle is null, or its object has been destroyed");
        return handle.index;
    }

    std::vector<Slot> slots_;
    std::vector<uint32_t> free_;
};

}  // namespace kachel
