#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace kachel {

/// Which items have changed lately, so that a reader visits only those. It reaches back for a share of all the items:
/// a reader that is further behind loses little by visiting every one.
class ItemLog {
public:
    void reserve(size_t items, uint64_t version) {
        size_t size = std::max<size_t>(ring_.size(), 256);
        while (size < items / 4) size *= 2;
        if (size == ring_.size()) return;
        ring_.assign(size, {});
        forget(version);
    }

    void add(uint32_t item, uint64_t version) {
        Entry& oldest = ring_[added_++ & (ring_.size() - 1)];
        forget(oldest.version);
        oldest = {version, item};
    }

    /// Stands for any number of changes in that version.
    void forget(uint64_t version) { forgotten_ = std::max(forgotten_, version); }

    size_t capacity() const { return ring_.size(); }
    bool reaches_back_to(uint64_t version) const { return version >= forgotten_; }

    /// Newest first. An item may come more than once.
    template <class Visit>
    void for_each_since(uint64_t version, Visit visit) const {
        for (size_t back = 1; back <= ring_.size(); ++back) {
            const Entry& entry = ring_[(added_ - back) & (ring_.size() - 1)];
            if (entry.version <= version) break;
            visit(entry.item);
        }
    }

private:
    struct Entry {
        uint64_t version = 0;
        uint32_t item = 0;
    };

    std::vector<Entry> ring_;
    size_t added_ = 0;
    uint64_t forgotten_ = 0;
};

}  // namespace kachel
