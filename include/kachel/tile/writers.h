#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kachel/tile/review.h"

/// The forms of a report, which docs/reports.md describes. A program links only those that it calls.
namespace kachel {

struct TerminalStyle {
    int columns = 100;  ///< Prose is wrapped to this.
    bool has_color = false;
};

/// The traffic, a steady frame's passes, the findings and a verdict.
std::string to_summary(const Report& report, const Review& review, const TerminalStyle& style = {});

/// Each rule's name, severity and cause.
std::string to_rule_list(const std::vector<const Rule*>& rules, const TerminalStyle& style = {});

std::string to_json(const Report& report, const Review& review);

/// SARIF 2.1.0. Files under `source_root` are named relative to it, as code scanning needs.
std::string to_sarif(const Report& report, const Review& review, std::string_view source_root);

/// One page that needs no other file.
std::string to_html(const Report& report, const Review& review = {});

}  // namespace kachel
