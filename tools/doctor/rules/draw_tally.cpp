#include "rules/draw_tally.h"

#include <fmt/core.h>

#include "rules/phrases.h"

namespace kachel::doctor {

std::string DrawTally::text() const {
    return vertices == 0 ? counted(draws, "draw") : fmt::format("{} ({} vertices)", counted(draws, "draw"), vertices);
}

void FrameTally::end_frame(Ledger& ledger, bool is_material) {
    if (is_material && tally_.draws > 0) {
        ledger.add({&rule_, 0, example_}, [&] {
            return Ledger::Text{text_.object,
                                fmt::format("{} A frame has {} like this.", text_.symptom, tally_.text())};
        });
    }
    tally_ = {};
}

}  // namespace kachel::doctor
