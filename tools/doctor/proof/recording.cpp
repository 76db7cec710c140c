#include "proof/recording.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

#include <fmt/core.h>

#include "proof/apitrace.h"
#include "stream/api.h"
#include "stream/replay_marker.h"

namespace kachel::doctor {
namespace {

constexpr const char* kCallsToRead =
    "--grep=^(egl(BindAPI|ChooseConfig|Create.*Surface.*|CreateContext|GetConfigAttrib|MakeCurrent|QueryString|"
    "QuerySurface|SurfaceAttrib|SwapBuffers.*)|glGetStringi?|(glX|wgl|CGL)Create.*Context.*)$";

constexpr std::array<std::string_view, SurfaceFormat::Count> kFieldNames = {
    "EGL_RED_SIZE",   "EGL_GREEN_SIZE",   "EGL_BLUE_SIZE", "EGL_ALPHA_SIZE",
    "EGL_DEPTH_SIZE", "EGL_STENCIL_SIZE", "EGL_SAMPLES"};

bool starts_with(std::string_view text, std::string_view prefix) {
    return text.substr(0, prefix.size()) == prefix;
}

/// 0 if it is absent.
int attribute(std::string_view printed_list, std::string_view name) {
    const std::vector<std::string_view> list = elements_of(printed_list);
    for (size_t at = 0; at + 1 < list.size(); at += 2) {
        if (list[at] == name) return int(to_number(list[at + 1]));
    }
    return 0;
}

/// What a program most likely got for a list of minimums: EGL prefers deep colour, and the least of all else.
SurfaceFormat likely_format(std::string_view printed_list) {
    SurfaceFormat format;
    for (int field = 0; field < SurfaceFormat::Count; ++field) {
        const int least = attribute(printed_list, kFieldNames[field]);
        const bool is_color = field < SurfaceFormat::Alpha || (field == SurfaceFormat::Alpha && least > 0);
        format.values[field] = is_color ? std::max(least, 8) : std::max(least, 0);
    }
    int& samples = format.values[SurfaceFormat::Samples];
    if (samples == 0 && attribute(printed_list, "EGL_SAMPLE_BUFFERS") > 0) samples = 4;
    return format;
}

class Reader {
public:
    explicit Reader(Recording& recording) : recording_(recording) {}

    void read_line(std::string_view line) {
        recording_.is_cut_short |= line.find("unexpected end of file") != std::string_view::npos;
        if (line.empty() || line.front() < '0' || line.front() > '9') return;
        const ReplayMarker numbered = parse_replay_marker(line);
        read_call(numbered.number, PrintedCall(numbered.call));
    }

    void finish() {
        const auto surface = surfaces_.find(shown_surface_);
        if (surface == surfaces_.end()) {
            recording_.has_window = !recording_.swaps.empty();  // It was made where apitrace could not see.
            return;
        }
        recording_.has_window = surface->second.is_window;
        recording_.surface_format = format_of(configs_[surface->second.config]);
    }

    bool has_es_context() const { return has_es_context_; }
    bool has_other_context() const { return has_other_context_; }

private:
    struct Config {
        std::optional<SurfaceFormat> asked;
        std::map<int, int> told;  ///< By field.
    };
    struct Surface {
        std::string config;
        bool is_window;
    };

    static std::optional<SurfaceFormat> format_of(const Config& config) {
        if (!config.asked && config.told.count(SurfaceFormat::Depth) == 0) return {};
        SurfaceFormat format = config.asked.value_or(likely_format(""));
        for (const auto& [field, value] : config.told) format.values[field] = value;
        return format;
    }

    void read_call(uint64_t number, const PrintedCall& call) {
        if (starts_with(call.name, "eglSwapBuffers")) {
            if (recording_.swaps.empty()) shown_surface_ = call.argument(1);
            recording_.swaps.push_back(number);
        } else if (call.result == "EGL_FALSE" || call.result == "NULL") {
            return;
        } else if (starts_with(call.name, "glGetString") || call.name == "eglQueryString") {
            read_string(call);
        } else if (!starts_with(call.name, "egl")) {
            has_other_context_ = true;
        } else if (call.name == "eglMakeCurrent") {
            recording_.context_changes.push_back(number);
            if (recording_.swaps.empty() && call.argument(1) != "NULL") shown_surface_ = call.argument(1);
        } else if (call.name == "eglBindAPI") {
            is_es_bound_ = call.argument(0) == "EGL_OPENGL_ES_API";
        } else if (call.name == "eglCreateContext") {
            (is_es_bound_ ? has_es_context_ : has_other_context_) = true;
            recording_.needs_es_3_2 |= is_es_bound_ && attribute(call.argument(3), "EGL_CONTEXT_MINOR_VERSION") == 2;
        } else {
            read_surface_call(call);
        }
    }

    void read_string(const PrintedCall& call) {
        if (call.argument(0) == "GL_RENDERER") recording_.renderer = call.result;
        if (call.argument(0) == "GL_VERSION") recording_.needs_es_3_2 |= starts_with(call.result, "OpenGL ES 3.2");
        if (call.argument(0) == "GL_EXTENSIONS") add_extensions(recording_.gl_extensions, call.result);
        if (call.argument(1) == "EGL_EXTENSIONS") add_extensions(recording_.egl_extensions, call.result);
    }

    void read_surface_call(const PrintedCall& call) {
        const std::string handle(call.argument(1));
        if (call.name == "eglChooseConfig") {
            for (const std::string_view config : elements_of(call.argument(2))) {
                configs_[std::string(config)].asked = likely_format(call.argument(1));
            }
        } else if (call.name == "eglGetConfigAttrib") {
            const auto* const name = std::find(kFieldNames.begin(), kFieldNames.end(), call.argument(2));
            const std::vector<std::string_view> value = elements_of(call.argument(3));
            if (name == kFieldNames.end() || value.empty()) return;
            configs_[handle].told[int(name - kFieldNames.begin())] = int(to_number(value[0]));
        } else if (starts_with(call.name, "eglCreate")) {
            const bool is_shown = !recording_.swaps.empty() && call.result == shown_surface_;
            if (is_shown) return;  // Its address is being used again.
            surfaces_[std::string(call.result)] = {handle, call.name.find("Window") != std::string_view::npos};
        } else if (starts_with(call.argument(2), "EGL_BUFFER_AGE") ||
                   (call.name == "eglSurfaceAttrib" && is_preserving(call.argument(3)))) {
            recording_.preserves_window = true;
        }
    }

    static bool is_preserving(std::string_view value) {
        return value == "EGL_BUFFER_PRESERVED" || to_number(value) == EGL_BUFFER_PRESERVED;
    }

    Recording& recording_;
    std::map<std::string, Config> configs_;  ///< By their printed addresses, as are the surfaces.
    std::map<std::string, Surface> surfaces_;
    std::string shown_surface_;
    bool is_es_bound_ = true;
    bool has_es_context_ = false;
    bool has_other_context_ = false;
};

/// `apitrace dump` draws nothing.
class NoProcesses : public ProcessSink {
    std::unique_ptr<RecordSink> begin_process() override { return std::make_unique<Ignorer>(); }
    void end_process(std::unique_ptr<RecordSink> /*records*/) override {}

    struct Ignorer : RecordSink {
        void take(const Record& /*record*/) override {}
    };
};

Error refusal(const std::string& path, std::string_view reason) {
    return {ErrorCode::InvalidInput, fmt::format("{}: {}", path, reason)};
}

Result<void> check_file(const std::string& path) {
    std::error_code failure;
    const std::filesystem::file_status status = std::filesystem::status(path, failure);
    if (failure) return Error{ErrorCode::Io, fmt::format("{}: {}", path, failure.message())};
    if (!std::filesystem::is_regular_file(status)) return refusal(path, "not a regular file");
    std::ifstream file(path);
    if (!file) return Error{ErrorCode::Io, fmt::format("{}: {}", path, std::strerror(errno))};
    if (file.peek() == EOF) return refusal(path, "the file is empty");
    return {};
}

}  // namespace

void add_extensions(Extensions& extensions, std::string_view list) {
    while (!list.empty()) {
        const size_t length = std::min(list.find_first_of(" \n"), list.size());
        if (length > 0) extensions.emplace(list.substr(0, length));
        list.remove_prefix(std::min(length + 1, list.size()));
    }
}

Result<Recording> read_recording(const std::string& path) {
    KACHEL_TRY(check_file(path));
    Recording recording;
    recording.path = path.front() == '-' ? "./" + path : path;
    Launch dump;
    dump.command = {"apitrace",       "dump",           "--verbose",  "--color=never",
                    "--arg-names=no", "--multiline=no", kCallsToRead, recording.path};
    Reader reader(recording);
    NoProcesses no_processes;
    KACHEL_ASSIGN(const Outcome outcome,
                  run_apitrace(dump, no_processes, [&](std::string_view line) { reader.read_line(line); }));
    if (outcome.was_interrupted) return refusal(path, "interrupted while reading it");
    reader.finish();

    if (reader.has_es_context()) {
        recording.is_cut_short |= outcome.exit_status != 0 || outcome.signal != 0;
        return recording;
    }
    if (reader.has_other_context()) {
        return refusal(path, "a recording of desktop OpenGL; the doctor needs one of OpenGL ES through EGL");
    }
    return refusal(path, recording.is_cut_short
                             ? "the recording is cut short before its first OpenGL ES context"
                             : "not an apitrace recording of OpenGL ES. Make one with `apitrace trace --api egl`, "
                               "or examine a program with `kachel doctor -- COMMAND`");
}

}  // namespace kachel::doctor
