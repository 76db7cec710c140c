#include "kachel/tile/writers.h"
#include "tile/page/parts.h"
#include "tile/text.h"
#include "tile/writers/digest.h"
#include "tile/writers/phrases.h"

namespace kachel {
namespace {

using namespace tile;

constexpr struct {
    std::string_view name, text;
} kStyleSheets[] = {
#include "page_styles.inc"
};

/// The page has no script, and fetches nothing.
constexpr std::string_view kContentPolicy =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

Markup header_of(const Report& report, const Review& review) {
    const std::string drawn = report.driver.empty() ? "" : " drawn by " + printable(report.driver, 200);
    const bool is_gate = review.budget || review.comparison || !report.failure.empty();
    Markup sentences;
    for (const std::string& sentence : conclusions(report, review)) sentences += markup("<p>{}</p>", sentence);
    return markup(R"(<header><p class="brand"><i></i>Kachel <span>memory traffic</span></p><h1>{}</h1>)"
                  R"(<p class="lead">{}{}, priced for a <b>{}</b> tile GPU.</p>)"
                  R"(<div class="verdict {}"><p>{}<a href="#findings">{}</a></p>{}</div></header>)",
                  printable(report.subject, 240), counted(report.frames.count(), "frame"), drawn, report.gpu,
                  passes(report, review) ? "good" : "bad",
                  markup_if("<b>{}:</b> ", is_gate ? verdict(report, review) : ""), count_findings(report), sentences);
}

/// `figure` is a number, a space and a unit.
Markup tile_of(std::string_view title, std::string_view figure, std::string_view remark, std::string_view tone = "") {
    const size_t space = figure.find(' ');
    return markup(R"(<div class="{}"><dt>{}<dd><b>{}</b>{}<small>{}</small></div>)", tone, title,
                  figure.substr(0, space), figure.substr(space), remark);
}

Markup figures_of(const Report& report) {
    const Traffic mean = report.frames.steady_mean();
    const uint64_t steady = report.frames.steady_count(), avoidable = avoidable_bytes(report);
    const double rate = report.frames_per_second;
    Markup tiles = tile_of("Each frame", amount(mean.total()),
                           steady > 0 ? "the mean of " + counted(steady, "steady frame") : "no frame was steady");
    tiles += tile_of("Bandwidth", bandwidth(mean.total(), rate), fmt::format("at {:g} frames/s", rate));
    tiles += tile_of("Power", power(mean.total(), rate), "at about 100 mW per GB/s");
    tiles += avoidable == 0
                 ? tile_of("Avoidable", amount(0), "of each frame")
                 : tile_of("Avoidable, at most", amount(avoidable),
                           fmt::format("{:.0f}% of a frame, or {}", 100 * double(avoidable) / double(mean.total()),
                                       power(avoidable, rate)),
                           "wasted");
    Markup legend;
    for (const auto& [kind, bytes] : kinds_of(mean))
        legend += markup(R"(<li class="{0}">{0} <b>{1}</b>)", kind, amount(bytes));
    return markup(R"(<section class="figures"><dl>{}</dl>{}<ul class="legend">{}</ul></section>)", tiles,
                  stacked_bar(mean), legend);
}

Markup notes_of(const Report& report) {
    Markup notes;
    for (const std::string& caveat : caveats(report)) notes += markup("<li>{}", caveat);
    return notes.html.empty() ? notes : markup(R"(<ul class="notes">{}</ul>)", notes);
}

Markup footer() {
    return markup(
        "<footer>The figures are {}. Compression and caches make real traffic smaller. Textures that no pass draws, "
        "uploads and scan-out are not counted.</footer>",
        kModel);
}

}  // namespace

std::string to_html(const Report& report, const Review& review) {
    Markup styles;
    for (const auto& sheet : kStyleSheets) styles.html += sheet.text;

    Markup body = header_of(report, review);
    if (report.frames.count() > 0) body += figures_of(report);
    body += findings_index(report);
    body += notes_of(report);
    if (const FrameTraffic* frame = typical_frame(report.frames)) body += frame_section(*frame);
    if (report.frames.count() > 1) body += timeline_section(report, review);
    body += findings_section(report, review);
    body += footer();
    return markup(
               "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" content=\"{}\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<link rel=\"icon\" href=\"data:,\"><title>Kachel: {}</title>\n<style>\n{}</style></head>\n"
               "<body><main>{}</main></body></html>\n",
               Markup{std::string(kContentPolicy)}, printable(report.subject, 80), styles, body)
        .html;
}

}  // namespace kachel
