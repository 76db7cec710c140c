#include "base/fail.h"
#include "kachel/base/file.h"
#include "kachel/tile/review.h"
#include "tile/json.h"
#include "tile/text.h"

namespace kachel {
namespace {

using tile::Json;

/// Several times the largest report that a `FrameLog` makes.
constexpr size_t kMaxBytes = 128'000'000;

/// Leaves out the frames, which are most of the file, and whatever lies deeper than a finding's fields.
bool is_needed(int depth, Json::parse_event_t event, const Json& parsed) {
    return depth <= 3 && !(depth == 1 && event == Json::parse_event_t::key && parsed == "frames");
}

Result<std::string> text_field(const Json& object, const char* name) {
    const auto field = object.find(name);
    if (field == object.end() || !field->is_string()) return invalid("\"{}\" is missing, or is not text", name);
    return field->get<std::string>();
}

Result<uint64_t> count_field(const Json& object, const char* name) {
    const auto field = object.find(name);
    if (field == object.end() || !field->is_number_unsigned())
        return invalid("\"{}\" is missing, or is not a whole number of 0 or more", name);
    return field->get<uint64_t>();
}

Result<Baseline::Entry> read_finding(const Json& finding) {
    Baseline::Entry entry;
    KACHEL_ASSIGN(entry.rule, text_field(finding, "rule"));
    KACHEL_ASSIGN(entry.object, text_field(finding, "object"));
    KACHEL_ASSIGN(entry.symptom, text_field(finding, "symptom"));
    KACHEL_ASSIGN(entry.bytes_per_frame, count_field(finding, "bytes_per_frame"));
    return entry;
}

Result<Baseline> read_report(Json report, const GpuProfile& profile) {
    if (!report.contains("gpu") || !report.contains("findings") || !report["findings"].is_array())
        return invalid("it is not a JSON report of Kachel's, which has \"gpu\" and a list of \"findings\"");
    KACHEL_ASSIGN(const uint64_t version, count_field(report, "version"));
    if (version != tile::kReportVersion)
        return invalid("its format is version {}, and this Kachel reads version {}", version, tile::kReportVersion);
    KACHEL_ASSIGN(const std::string gpu, text_field(report, "gpu"));
    if (gpu != profile.name)
        return invalid("it is for the profile '{}', and this run is for '{}'", tile::printable(gpu, 40), profile.name);
    KACHEL_ASSIGN(const uint64_t frames, count_field(report, "frame_count"));
    if (frames == 0 && report["findings"].empty()) return invalid("it is of a run that drew nothing");

    Baseline baseline;
    KACHEL_ASSIGN(baseline.steady_bytes, count_field(report["steady"], "bytes_per_frame"));
    for (const Json& finding : report["findings"]) {
        Result<Baseline::Entry> entry = read_finding(finding);
        if (!entry) return at(fmt::format("finding {}", baseline.findings.size() + 1), entry.error());
        baseline.findings.push_back(std::move(*entry));
    }
    return baseline;
}

Result<Baseline> parse_report(const std::vector<unsigned char>& file, const GpuProfile& profile) try {
    return read_report(Json::parse(file, is_needed), profile);
} catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.parse_error.101] parse error at line 1..."
    return invalid("it is not JSON in UTF-8: {}", tile::printable(message.substr(message.find(' ') + 1), 200));
}

}  // namespace

Result<Baseline> load_baseline(const std::string& path, const GpuProfile& profile) {
    KACHEL_ASSIGN(const std::vector<unsigned char> file, read_file(path, kMaxBytes));
    Result<Baseline> baseline = parse_report(file, profile);
    if (!baseline) return at(path, baseline.error());
    return baseline;
}

}  // namespace kachel
