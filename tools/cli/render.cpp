#include <cmath>
#include <cstdio>
#include <filesystem>
#include <future>

#include <fmt/core.h>

#include "camera_rig.h"
#include "commands.h"
#include "kachel/base/file.h"
#include "kachel/render/engine.h"
#include "terminal.h"

namespace kachel::cli {
namespace {

constexpr double kFramesPerSecond = 60;

/// Finds a mistyped destination before the work, and before the other output has been replaced.
Result<void> check_destination(const std::string& path) {
    namespace fs = std::filesystem;
    const auto refuse = [&](const char* why) {
        return Error{ErrorCode::Io, fmt::format("cannot write {}: {}", path, why)};
    };
    const fs::path file = fs::u8path(path);
    std::error_code ignored;
    if (fs::is_directory(file, ignored)) return refuse("it is a folder");
    if (!fs::is_directory(file.parent_path() / ".", ignored)) return refuse("its folder does not exist");
    return {};
}

void pose(Stage& stage, const Options& options, int frame) {
    if (!stage.pose || !(options.play || options.time || options.animation)) return;
    stage.pose(stage.scene, float(options.time.value_or(0) + (options.play ? frame / kFramesPerSecond : 0)));
}

Result<Report> draw_frames(Display& display, Stage& stage, const Options& options) {
    pose(stage, options, 0);
    stage.scene.commit();
    KACHEL_ASSIGN(const CameraRig rig, CameraRig::create(stage, options.camera, options.size));
    display.set_camera(rig.node());

    Report report = display.start_report(options.gpu);
    Progress progress(options.frames);
    for (int frame = 0; frame < options.frames; ++frame) {
        pose(stage, options, frame);
        rig.place(stage.scene, radians(float(std::fmod(double(options.camera.spin_degrees) * frame, 360))));
        KACHEL_ASSIGN(const bool drew, display.draw(stage.scene));
        // The table shows one frame, so only a report needs the others.
        if (drew && options.report.empty() && frame > 0) report.frames.back() = {};
        report.frames.push_back(display.traffic(options.gpu));
        progress.show(frame + 1);
    }
    return report;
}

}  // namespace

Result<void> render(const Options& options) {
    // Before any work is spent, and before any thread: drm-shim crashes if two threads race to its first file call.
    KACHEL_TRY(check_destination(options.output));
    KACHEL_TRY(check_destination(options.report));

    // The driver starts while the files load. A fault in them is reported first.
    auto pending = std::async(make_stage, options);
    Result<Engine> engine = Engine::create();
    KACHEL_ASSIGN(Stage stage, pending.get());
    KACHEL_TRY(engine);

    if (!stage.pose && (options.play || options.time))
        complain("warning", "the scene has no animation, so --play and --time change nothing");

    RenderSettings settings = options.settings;
    settings.shadows = options.shadows.value_or(stage.shadows);
    settings.bloom = options.bloom.value_or(stage.bloom);
    KACHEL_ASSIGN(Display display, engine->create_display(options.size, settings));
    KACHEL_ASSIGN(const Report report, draw_frames(display, stage, options));

    KACHEL_ASSIGN(const Image picture, display.read_pixels());
    KACHEL_TRY(save_png(picture, options.output));
    if (!options.report.empty()) KACHEL_TRY(write_file(options.report, as_bytes(to_json(report))));
    const std::string summary = fmt::format(
        "{}{}Saved {} ({}x{}), drawn by {}.\n", options.explain ? display.explain() + "\n" : "", to_table(report),
        options.output, picture.size.width, picture.size.height, engine->device().capabilities().renderer);
    std::fputs(summary.c_str(), options.output == "/dev/stdout" ? stderr : stdout);
    return {};
}

}  // namespace kachel::cli
