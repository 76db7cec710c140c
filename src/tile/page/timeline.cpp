#include <algorithm>
#include <cmath>

#include "tile/page/parts.h"
#include "tile/writers/phrases.h"

namespace kachel::tile {
namespace {

using Period = FrameLog::Period;

/// The chart's own units, in both directions. It is stretched to fit.
constexpr double kExtent = 1000;
constexpr size_t kMaxSpacedBars = 100;

double mean_of(uint64_t bytes, const Period& period) {
    return double(bytes) / double(period.frames);
}

/// A round number of bytes. A start-up that dwarfs the steady frames is cut off, so that they can still be read.
double top_of_scale(const std::vector<Period>& timeline, uint64_t budget) {
    double steady = 0, all = 1;
    for (const Period& period : timeline) {
        all = std::max(all, double(period.peak_bytes));
        if (period.startup_frames == 0) steady = std::max(steady, double(period.peak_bytes));
    }
    const double needed =
        1.1 * std::max(steady > 0 ? std::min(all, 1.6 * steady) : all, std::min(double(budget), 3 * all));
    const double decade = std::pow(10, std::floor(std::log10(needed)));
    const double step = needed < 3 * decade ? decade / 5 : decade;
    return std::ceil(needed / step) * step;
}

std::string describe(const Period& period, uint64_t first) {
    const std::string bytes = amount(mean_of(period.bytes.total(), period));
    if (period.frames == 1) return fmt::format("Frame {}: {}", first, bytes);
    return fmt::format("Frames {} to {}: {} on average, {} at most", first, first + period.frames - 1, bytes,
                       amount(period.peak_bytes));
}

Markup bars_of(const FrameLog& frames, double top) {
    const double frame_width = kExtent / double(frames.count());
    const double gap = frames.timeline().size() <= kMaxSpacedBars ? std::min(frame_width / 8, 3.0) : 0;
    Markup bars;
    uint64_t first = 0;
    for (const Period& period : frames.timeline()) {
        Markup blocks;
        const auto add = [&](std::string_view kind, double from_bytes, double to_bytes) {
            const double bottom = std::min(from_bytes / top, 1.0), ceiling = std::min(to_bytes / top, 1.0);
            if (ceiling - bottom < 1 / kExtent) return;
            blocks += markup(R"(<rect class="{}" x="{:.2f}" y="{:.1f}" width="{:.2f}" height="{:.1f}"/>)", kind,
                             double(first) * frame_width + gap, kExtent * (1 - ceiling),
                             double(period.frames) * frame_width - 2 * gap, kExtent * (ceiling - bottom));
        };
        double height = 0;
        for (const auto& [kind, bytes] : kinds_of(period.bytes)) {
            add(kind, height, height + mean_of(bytes, period));
            height += mean_of(bytes, period);
        }
        add("peak", height, double(period.peak_bytes));
        bars += markup("<g><title>{}</title>{}</g>\n", describe(period, first), blocks);
        first += period.frames;
    }
    return bars;
}

}  // namespace

Markup timeline_section(const Report& report, const Review& review) {
    const FrameLog& frames = report.frames;
    const double top = top_of_scale(frames.timeline(), review.budget.value_or(0));
    const uint64_t frames_a_bar = frames.timeline().front().frames;

    Markup marks;
    std::vector<std::string> remarks{"Bytes a frame, over " + counted(frames.count(), "frame") + "."};
    if (frames_a_bar > 1)
        remarks.push_back(fmt::format("A bar is the mean of {}; its pale part reaches their peak.", frames_a_bar));
    if (frames.startup_count() > 0) {
        marks += markup(R"(<div class="startup" style="width:{:.2f}%"><span>start-up</span></div>)",
                        100 * double(frames.startup_count()) / double(frames.count()));
        remarks.push_back(fmt::format("Start-up moves {} in {}.", amount(frames.startup_total().total()),
                                      counted(frames.startup_count(), "frame")));
    }
    if (std::any_of(frames.timeline().begin(), frames.timeline().end(),
                    [&](const Period& period) { return double(period.peak_bytes) > top; }))
        remarks.emplace_back("Its peak is off the scale.");
    if (review.budget && double(*review.budget) < top) {
        marks += markup(R"(<div class="budget" style="bottom:{:.2f}%"><span>budget</span></div>)",
                        100 * double(*review.budget) / top);
    }
    return markup(
        R"(<section id="time"><h2>Traffic over time</h2><p class="lead">{0}</p><figure class="chart">)"
        R"(<div class="scale"><span>{1}</span><span>{2}</span><span>0</span></div><div class="plot">)"
        R"(<svg viewBox="0 0 {3} {3}" preserveAspectRatio="none" role="img" aria-label="Bytes a frame">{4}</svg>{5}</div>)"
        R"(<div class="axis"><span>frame 0</span><span>{6}</span></div></figure></section>)",
        joined(remarks, " "), amount(top), amount(top / 2), kExtent, bars_of(frames, top), marks,
        grouped(frames.count() - 1));
}

}  // namespace kachel::tile
