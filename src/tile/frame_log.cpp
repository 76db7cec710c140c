#include <algorithm>
#include <cstddef>

#include <fmt/core.h>

#include "kachel/tile/report.h"
#include "tile/thumbnails.h"

namespace kachel {
namespace {

using Period = FrameLog::Period;

// Both limits hold for the head, and again for the tail.
constexpr size_t kMaxFrames = 256;
constexpr size_t kMaxPasses = 8192;
constexpr size_t kMaxPeriods = 512;

void merge(Period& into, const Period& other) {
    into.frames += other.frames;
    into.startup_frames += other.startup_frames;
    into.bytes += other.bytes;
    into.peak_bytes = std::max(into.peak_bytes, other.peak_bytes);
}

}  // namespace

void FrameLog::add(FrameTraffic frame) {
    frame.number = count();
    const Period period{1, frame.is_startup ? 1U : 0U, frame.bytes, frame.bytes.total()};
    merge(all_, period);
    merge(frame.is_startup ? startup_ : steady_, period);
    extend_timeline(period);
    for (const Waste& waste : frame.waste) count_waste(waste);
    keep(std::move(frame));
}

void FrameLog::mark_all_as_startup() {
    for (FrameTraffic& frame : kept_) frame.is_startup = true;
    for (Period& period : timeline_) period.startup_frames = period.frames;
    startup_ = all_;
    steady_ = {};
}

Traffic FrameLog::steady_mean() const {
    const Period& period = steady_.frames > 0 ? steady_ : all_;
    const uint64_t frames = std::max<uint64_t>(period.frames, 1);
    const Traffic& sum = period.bytes;
    return {sum.load / frames, sum.store / frames, sum.sampled / frames, sum.geometry / frames};
}

std::vector<Finding> FrameLog::waste_findings() const {
    std::vector<Finding> findings;
    for (Finding finding : waste_) {
        finding.bytes_per_frame /= count();
        finding.symptom =
            fmt::format("In {} of {} frames, bytes move that the picture does not need.", finding.count, count());
        const auto cheaper = std::find_if(findings.begin(), findings.end(), [&](const Finding& other) {
            return other.bytes_per_frame < finding.bytes_per_frame;
        });
        findings.insert(cheaper, std::move(finding));
    }
    return findings;
}

void FrameLog::keep(FrameTraffic frame) {
    if (tile::has_thumbnails(frame)) {
        for (FrameTraffic& earlier : kept_) {
            for (HardwarePass& pass : earlier.passes) pass.thumbnail.reset();
        }
    }
    const size_t passes = frame.passes.size();
    const bool joins_head = tail_ == 0 && head_ < kMaxFrames && head_passes_ < kMaxPasses;
    ++(joins_head ? head_ : tail_);
    (joins_head ? head_passes_ : tail_passes_) += passes;
    kept_.push_back(std::move(frame));

    while (tail_ > kMaxFrames || (tail_ > 1 && tail_passes_ > kMaxPasses)) {
        const auto oldest = kept_.end() - std::ptrdiff_t(tail_--);
        tail_passes_ -= std::min(tail_passes_, oldest->passes.size());
        if (tile::has_thumbnails(*oldest)) {
            kept_.erase(kept_.begin() + std::ptrdiff_t(head_), oldest);
        } else {
            kept_.erase(oldest);
        }
    }
}

void FrameLog::extend_timeline(const Period& frame) {
    if (timeline_.size() == kMaxPeriods && timeline_.back().frames == period_length_) {
        for (size_t index = 0; index < kMaxPeriods / 2; ++index) {
            timeline_[index] = timeline_[2 * index];
            merge(timeline_[index], timeline_[2 * index + 1]);
        }
        timeline_.resize(kMaxPeriods / 2);
        period_length_ *= 2;
    }
    if (timeline_.empty() || timeline_.back().frames == period_length_) timeline_.emplace_back();
    merge(timeline_.back(), frame);
}

void FrameLog::count_waste(const Waste& waste) {
    auto found =
        std::find_if(waste_.begin(), waste_.end(), [&](const Finding& finding) { return finding.rule == waste.rule; });
    if (found == waste_.end()) found = waste_.insert(found, Finding{waste.rule});
    found->bytes_per_frame += waste.bytes;
    ++found->count;
}

}  // namespace kachel
