#include "tile/writers/digest.h"

#include <algorithm>
#include <tuple>

#include "tile/thumbnails.h"

namespace kachel::tile {

std::vector<FindingGroup> group_by_rule(const Report& report) {
    std::vector<FindingGroup> groups;
    for (size_t index = 0; index < report.findings.size(); ++index) {
        const Finding& finding = report.findings[index];
        auto group = std::find_if(groups.begin(), groups.end(),
                                  [&](const FindingGroup& other) { return other.rule == finding.rule; });
        if (group == groups.end()) group = groups.insert(group, {finding.rule});
        group->findings.push_back(index);
        group->bytes_per_frame += finding.bytes_per_frame;
    }
    std::sort(groups.begin(), groups.end(), [](const FindingGroup& a, const FindingGroup& b) {
        return std::tie(a.rule->severity, b.bytes_per_frame, a.findings[0]) <
               std::tie(b.rule->severity, a.bytes_per_frame, b.findings[0]);
    });
    return groups;
}

uint64_t avoidable_bytes(const Report& report) {
    uint64_t bytes = 0;
    for (const Finding& finding : report.findings) {
        if (finding.rule->severity == Rule::Severity::Warning && finding.proof.verdict != Proof::Verdict::Rejected)
            bytes += finding.bytes_per_frame;
    }
    return std::min(bytes, report.frames.steady_mean().total());
}

const FrameTraffic* typical_frame(const FrameLog& frames) {
    std::vector<const FrameTraffic*> candidates;
    for (const bool is_startup : {false, true}) {
        for (const FrameTraffic& frame : frames.kept()) {
            if (frame.is_startup != is_startup || frame.passes.empty()) continue;
            if (has_thumbnails(frame)) return &frame;
            candidates.push_back(&frame);
        }
        if (!candidates.empty()) break;
    }
    if (candidates.empty()) return nullptr;
    std::sort(candidates.begin(), candidates.end(), [](const FrameTraffic* a, const FrameTraffic* b) {
        return std::pair(a->bytes.total(), a->number) < std::pair(b->bytes.total(), b->number);
    });
    return candidates[(candidates.size() - 1) / 2];
}

}  // namespace kachel::tile
