// Writes a made-up report in every form: sample-reports three|sixty|hostile|endless|empty STEM

#include <cmath>
#include <cstdio>

#include <fmt/core.h>

#include "kachel/base/file.h"
#include "kachel/tile/writers.h"

namespace kachel::test {
namespace {

constexpr Size kScreen{1920, 1080};
constexpr int kDepth = AttachmentUse::kDepthStencil;

const Rule kNote{"sample-note", Rule::Severity::Note, "A cause.", "A fix.", "Less work for the CPU.", ""};
const Rule kError{"sample-error", Rule::Severity::Error, "A cause.", "A fix.", "The right picture.", ""};

AttachmentUse stored(int slot, Format format, const TargetName& target, bool is_unread = false) {
    return {slot, format, false, true, false, is_unread, false, true, target};
}

PassUse pass(std::string name, Size size, std::vector<AttachmentUse> attachments, std::vector<PassInput> inputs = {}) {
    return {std::move(name), size, Rect::covering(size), 1, std::move(attachments), false, std::move(inputs)};
}

std::shared_ptr<const Thumbnail> gradient(Size of, int hue) {
    Thumbnail thumbnail{{128, std::max(1, 128 * of.height / of.width)}};
    for (int y = 0; y < thumbnail.size.height; ++y) {
        for (int x = 0; x < thumbnail.size.width; ++x)
            thumbnail.pixels.insert(thumbnail.pixels.end(), {uint8_t(2 * x), uint8_t(2 * y), uint8_t(40 * hue), 255});
    }
    return std::make_shared<Thumbnail>(std::move(thumbnail));
}

std::vector<PassUse> three_passes() {
    const TargetName shadow{1, "shadow map"}, scene{2, "scene colour"};
    PassUse main = pass("scene", kScreen,
                        {stored(0, Format::RGBA16F, scene), stored(kDepth, Format::D24S8, {3, "scene depth"}, true)},
                        {{shadow, 4 << 20}});
    main.geometry_bytes = 2'400'000;
    return {pass("shadows", {1024, 1024}, {stored(kDepth, Format::D24, shadow)}), main,
            pass("window", kScreen,
                 {{0, Format::RGBA8, true, true, false, false, true, false, {4, "window"}}, {kDepth, Format::D24S8}},
                 {{scene, kScreen.area() * 8}})};
}

/// Twenty shadow maps that one pass reads, a multisampled scene, and a long chain of filters.
std::vector<PassUse> sixty_passes() {
    std::vector<PassUse> passes;
    std::vector<PassInput> shadows;
    for (uint64_t light = 1; light <= 20; ++light) {
        const TargetName map{light, fmt::format("shadow map {}", light)};
        passes.push_back(pass(fmt::format("light {}", light), {512, 512}, {stored(kDepth, Format::D16, map)}));
        shadows.push_back({map, 512 * 512 * 2});
    }
    const PassInput scene{{100, "scene colour"}, kScreen.area() * 4};
    passes.push_back(pass("scene", kScreen,
                          {{0, Format::R11G11B10F, false, false, true, false, false, true, scene.target},
                           stored(kDepth, Format::D24S8, {101, "scene depth"}, true)},
                          shadows));
    passes.back().samples = 4;
    PassInput last = scene;
    for (int step = 0; step < 38; ++step) {
        const Size size{kScreen.width / (2 + step), kScreen.height / (2 + step)};
        const TargetName level{uint64_t(200 + step), fmt::format("filter level {}", step)};
        passes.push_back(pass(fmt::format("filter {}", step), size, {stored(0, Format::RGBA16F, level)}, {last}));
        passes.back().attachments[0].load = passes.back().attachments[0].needless_load = step % 7 == 0;
        last = {level, size.area() * 8};
    }
    passes.push_back(pass("window", kScreen, {stored(0, Format::RGBA8, {300, "window"})}, {scene, last}));
    return passes;
}

Report report_of(const std::vector<PassUse>& passes, int frames) {
    Report report{"generic", "./cluster --theme night", "llvmpipe (LLVM 15.0.6, 256 bits)"};
    const FrameTraffic usual = price_frame(passes, gpu_profiles()[0]);
    for (int number = 0; number < frames; ++number) {
        FrameTraffic frame = usual;
        frame.is_startup = number < 3;
        frame.bytes.store *= number == 0 ? 12 : 1;
        frame.bytes.geometry += uint64_t(3e6 * (1 + std::sin(number * 20.0 / frames)));
        for (size_t index = 0; index < frame.passes.size() && number == frames / 2; ++index)
            frame.passes[index].thumbnail = gradient(frame.passes[index].size, int(index));
        report.frames.add(std::move(frame));
    }
    const CallSite call{"glBindFramebuffer", 1204, 3, "/opt/cluster", "Scene::draw()", "/work/src/scene.cpp", 88};
    report.findings = {
        {&kUnusedStore,
         "The depth of \"scene\" is stored, and nothing reads it.",
         "scene depth",
         usual.waste.at(0).bytes,
         87,
         call,
         "",
         {Proof::Verdict::Proven, int64_t(usual.waste.at(0).bytes), "All 90 frames have the same pixels."}},
        {&kMsaaBlit,
         "The samples of \"dial\" are stored to be resolved.",
         "dial",
         2'000'000,
         87,
         call,
         "GL_EXT_multisampled_render_to_texture",
         {Proof::Verdict::Rejected, 0, "Frame 4 differs."}},
        {&kError, "A texture is read after it was invalidated.", "mirror", 0, 1}};
    for (int mesh = 0; mesh < 9; ++mesh)
        report.findings.push_back({&kNote, "Its draws are very small.", fmt::format("mesh {}", mesh), 0, 12, call});
    report.missing_extensions = {"GL_EXT_multisampled_render_to_texture"};
    return report;
}

Report hostile_report() {
    const std::string text =
        "\"'><img id=injected src=picture.png onerror=alert(1)></title></style><script>alert(1)</script>"
        "{0}[link](1)&amp;\x1B[2J\r\n\xC2\x9B\xE2\x80\xAE\xFF\xC0\xAF" +
        std::string(1, '\0') + std::string(50'000, 'W');
    std::vector<PassUse> passes = three_passes();
    for (PassUse& use : passes) {
        use.name = text;
        for (AttachmentUse& attachment : use.attachments) attachment.target.label = text;
        for (PassInput& input : use.inputs) input.target.label = text;
    }
    Report report = report_of(passes, 10);
    report.subject = report.driver = report.failure = text;
    report.notes = report.missing_extensions = {text};
    report.findings.push_back(
        {&kError, text, text, 1, 1, {text, 1, 1, text, text, text, 1}, text, {Proof::Verdict::Proven, 1, text}});
    return report;
}

Report report_named(std::string_view name) {
    if (name == "three") return report_of(three_passes(), 90);
    if (name == "sixty") return report_of(sixty_passes(), 600);
    if (name == "endless") return report_of(three_passes(), 100'000);
    return name == "hostile" ? hostile_report() : Report{"generic", "true", "", "The program made no OpenGL ES calls."};
}

Result<void> write_all(Report report, const std::string& stem) {
    const Review review = apply_policy(report, {{}, 50'000'000});
    KACHEL_TRY(write_file(stem + ".html", as_bytes(to_html(report, review))));
    KACHEL_TRY(write_file(stem + ".json", as_bytes(to_json(report, review))));
    KACHEL_TRY(write_file(stem + ".sarif", as_bytes(to_sarif(report, review, "/work"))));
    return write_file(stem + ".txt", as_bytes(to_summary(report, review)));
}

}  // namespace
}  // namespace kachel::test

int main(int argc, char** argv) {
    return argc == 3 && kachel::test::write_all(kachel::test::report_named(argv[1]), argv[2]) ? 0 : 1;
}
