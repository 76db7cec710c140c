#include "kachel/tile/report.h"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace kachel {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;

std::string slot_name(const AttachmentUse& attachment) {
    return attachment.slot == AttachmentUse::kDepthStencil ? "zs" : fmt::format("color{}", attachment.slot);
}

Json json_of(const Traffic& bytes) {
    return {{"load", bytes.load}, {"store", bytes.store}, {"sampled", bytes.sampled}, {"geometry", bytes.geometry}};
}

Json json_of(const HardwarePass& pass) {
    Json attachments = Json::object();
    for (const AttachmentUse& use : pass.attachments) {
        attachments[slot_name(use)] = {
            {"format", use.format.name}, {"load", use.load}, {"store", use.store}, {"resolve", use.resolve}};
    }
    return {{"name", pass.name},       {"width", pass.size.width},   {"height", pass.size.height},  {"area", pass.area},
            {"samples", pass.samples}, {"attachments", attachments}, {"bytes", json_of(pass.bytes)}};
}

double megabytes(uint64_t bytes) {
    return double(bytes) / 1e6;
}

std::string describe(const std::vector<AttachmentUse>& attachments) {
    std::string text;
    for (const AttachmentUse& use : attachments) {
        const std::string operations =
            fmt::format("{}{}{}", use.load ? " load" : "", use.store ? " store" : "", use.resolve ? " resolve" : "");
        text += fmt::format("{}{}{}", text.empty() ? "" : ", ", use.format.name,
                            operations.empty() ? " on tile" : operations);
    }
    return text;
}

/// Names and notes are their authors' text: no control character in them may steer the terminal.
std::string printable(std::string text) {
    for (size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        const bool is_c1 = byte == 0xC2 && (text[at + 1] & 0xE0) == 0x80;  // U+0080 to U+009F, in UTF-8
        if (byte < ' ' || byte == 127 || is_c1) text.replace(at, is_c1 ? 2 : 1, 1, '?');
    }
    return text;
}

}  // namespace

std::string to_json(const Report& report) {
    Json frames = Json::array();
    for (const FrameTraffic& frame : report.frames.kept()) {
        Json passes = Json::array();
        for (const HardwarePass& pass : frame.passes) passes.push_back(json_of(pass));
        frames.push_back({{"bytes", json_of(frame.bytes)}, {"passes", std::move(passes)}});
    }
    Json findings = Json::array();
    for (const Finding& finding : report.findings) {
        findings.push_back({{"rule", finding.rule->name}, {"bytes_per_frame", finding.bytes_per_frame}});
    }
    const Json json{{"version", kReportVersion},
                    {"gpu", report.gpu},
                    {"model", "uncompressed bytes, modelled; no hardware counter was read"},
                    {"notes", report.notes},
                    {"frames", std::move(frames)},
                    {"findings", findings}};
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_table(const Report& report) {
    const std::vector<FrameTraffic>& frames = report.frames.kept();
    const auto drawn =
        std::find_if(frames.rbegin(), frames.rend(), [](const FrameTraffic& frame) { return !frame.passes.empty(); });
    if (drawn == frames.rend()) return "No frame was drawn.\n";

    size_t width = 5;
    for (const HardwarePass& pass : drawn->passes) width = std::max(width, pass.name.size());
    const auto number = drawn->number + 1;
    std::string text = fmt::format("Frame {} on a {} tile GPU, in modelled, uncompressed MB:\n", number, report.gpu);
    text += fmt::format("  {:{}}  {:12} {:>6} {:>6} {:>7} {:>8}  attachments\n", "pass", width, "size", "load", "store",
                        "sampled", "geometry");
    const auto add_row = [&](const std::string& name, const std::string& size, const Traffic& bytes,
                             const std::string& remark) {
        text += fmt::format("  {:{}}  {:12} {:6.2f} {:6.2f} {:7.2f} {:8.2f}  {}\n", printable(name), width, size,
                            megabytes(bytes.load), megabytes(bytes.store), megabytes(bytes.sampled),
                            megabytes(bytes.geometry), remark);
    };
    for (const HardwarePass& pass : drawn->passes) {
        const std::string samples = pass.samples > 1 ? fmt::format(" {}x", pass.samples) : "";
        add_row(pass.name, fmt::format("{}x{}{}", pass.size.width, pass.size.height, samples), pass.bytes,
                describe(pass.attachments));
    }
    add_row("total", "", drawn->bytes, fmt::format("= {:.2f} MB", megabytes(drawn->bytes.total())));

    for (const Waste& waste : drawn->waste) {
        text += fmt::format("Wasted: {:.2f} MB by {}.\n", megabytes(waste.bytes), waste.rule->name);
    }
    if (drawn != frames.rbegin()) {
        text +=
            fmt::format("Nothing changed after it, so the other {} drew nothing.\n", report.frames.count() - number);
    }
    for (const std::string& note : report.notes) text += fmt::format("Note: {}\n", printable(note));
    return text;
}

}  // namespace kachel
