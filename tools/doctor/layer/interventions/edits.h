#pragma once

#include "stream/orders.h"

namespace kachel::doctor::layer {

/// Inserts the calls of the fixes being tried into a replay. An edit whose contents cannot be poisoned is left out, so
/// that it is not taken for proven.
class Edits {
public:
    explicit Edits(const std::string& file);

    bool is_empty() const { return edits_.empty(); }
    void insert_before(uint64_t number, Call call) const { insert(number, call, true); }
    void insert_after(uint64_t number, Call call) const { insert(number, call, false); }

private:
    void insert(uint64_t number, Call call, bool is_before) const;

    std::vector<PlacedEdit> edits_;  ///< By number.
};

}  // namespace kachel::doctor::layer
