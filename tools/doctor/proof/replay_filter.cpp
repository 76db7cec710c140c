#include "proof/replay_filter.h"

#include <algorithm>
#include <cctype>

#include "proof/apitrace.h"
#include "stream/api.h"
#include "stream/frame_clock.h"
#include "stream/notes.h"
#include "stream/replay_marker.h"

namespace kachel::doctor {
namespace {

/// In the function's name, or in an enum's.
bool names_an_extension(const std::string& printed_call) {
    for (const std::string_view vendor :
         {"AMD", "ANGLE", "APPLE", "ARM", "EXT", "IMG", "INTEL", "KHR", "MESA", "NV", "OES", "OVR", "QCOM"}) {
        for (size_t at = 0; (at = printed_call.find(vendor, at)) != std::string::npos;) {
            const auto next = static_cast<unsigned char>(printed_call[at += vendor.size()]);
            if (!std::isalnum(next) && next != '_') return true;
        }
    }
    return false;
}

std::vector<GLuint> generated_names(const std::string& printed_call) {
    std::vector<GLuint> names;
    if (printed_call.rfind("glGen", 0) != 0) return names;
    for (const std::string_view name : elements_of(PrintedCall(printed_call).argument(1)))
        names.push_back(GLuint(to_number(name)));
    return names;
}

std::optional<int> sample_count_argument(Call call) {
    switch (core_of(call)) {
        case Call::glRenderbufferStorageMultisample:
        case Call::glRenderbufferStorageMultisampleEXT:
        case Call::glTexStorage2DMultisample:
        case Call::glTexStorage3DMultisample: return 1;
        case Call::glFramebufferTextureMultisampleMultiviewOVR: return 4;
        case Call::glFramebufferTexture2DMultisampleEXT: return 5;
        default: return {};
    }
}

}  // namespace

ReplayFilter::ReplayFilter(const Recording& recording, std::vector<Listener> listeners, std::vector<size_t> fix_of_edit,
                           bool keeps_places, ReplayLog& log)
    : recording_(recording),
      listeners_(std::move(listeners)),
      fix_of_edit_(std::move(fix_of_edit)),
      keeps_places_(keeps_places),
      log_(log),
      surfaces_(recording) {}

void ReplayFilter::take(const Record& record) {
    if (is_note(record.call)) return take_note(record);
    if (record.is_inserted) return take_edit(record);
    if (is_egl(record.call)) return take_egl(record);
    if (core_of(record.call) == Call::glDebugMessageInsert) {
        if (!is_replay_marker(record.words())) return;
        const ReplayMarker marker = parse_replay_marker(record.text());
        number_ = marker.number;
        awaited_ = marker.call;
        return;
    }
    const std::string_view name = function_name(awaited_);
    if (record.call == Call::glClientWaitSync && (name == "glClientWaitSync" || name == "glGetSynciv")) {
        return take_fence_poll(record);
    }
    if (name != name_of(record.call)) return;  // It is eglretrace's own.
    if (record.error != GL_NO_ERROR) {
        take_failure(record);
    } else {
        take_replayed(record);
    }
    awaited_.clear();
}

void ReplayFilter::take_note(const Record& note) {
    switch (note.call) {
        case Call::SurfaceNote: return pass_on(surfaces_.restore_note(note).record());
        case Call::ThumbnailNote:
        case Call::PictureNote: {
            if (note.call == Call::PictureNote) log_.last_call_before_picture = number_;
            RecordCopy renumbered(note);
            renumbered.word(0) = note.call == Call::PictureNote ? next_ordinal_ : last_work_[note.thread];
            return pass_on(renumbered.record());
        }
        case Call::DriverNote: add_extensions(extensions_, note.text()); break;
        case Call::ProgramNote:
            if (note.word(program_note::IsLinked) == 0) log_.unlinked_programs.insert(note.word(program_note::Program));
            break;
        default: break;
    }
    pass_on(note);
}

void ReplayFilter::take_edit(const Record& call) {
    const size_t edit = call.result();
    const Call core = core_of(call.call);
    if (is_clear(core) || core == Call::glInvalidateFramebuffer || core == Call::glDiscardFramebufferEXT) {
        log_.edits_made.insert(edit);
    }
    for (const Listener& listener : listeners_) {
        if (listener.fix == kAllFixes || listener.fix == fix_of_edit_.at(edit)) listener.sink->take(call);
    }
}

void ReplayFilter::take_egl(const Record& call) {
    const std::string_view awaited = function_name(awaited_);
    if (awaited == "glViewport" || awaited == "glBlitFramebuffer") return surfaces_.follow_replacement(call);

    // No marker announces these.
    uint64_t number = number_;
    if (is_swap(call.call)) {
        if (log_.swaps < recording_.swaps.size()) number_ = number = recording_.swaps[log_.swaps];
        ++log_.swaps;
    } else if (call.call == Call::eglMakeCurrent) {
        const std::vector<uint64_t>& changes = recording_.context_changes;
        const auto next = std::upper_bound(changes.begin(), changes.end(), number_);
        if (next != changes.end()) number_ = number = *next;
    } else if (call.call != Call::eglCreateContext && call.call != Call::eglDestroyContext &&
               call.call != Call::eglDestroySurface) {
        return;
    }
    awaited_.clear();
    pass_on_call(surfaces_.restore_call(call).record(), number);
}

void ReplayFilter::take_replayed(const Record& call) {
    log_.lacked_tile_samples |= uses_tile_samples(call.call) && extensions_.count(kTileSamplesExtension) == 0;
    const bool is_made_up = is_fake(awaited_);
    if (std::optional<RecordCopy> note = surfaces_.follow(call, is_made_up)) pass_on(note->record());
    const std::optional<int> samples = sample_count_argument(call.call);
    if (!is_made_up && !samples) return pass_on_call(call, number_);
    RecordCopy restored(call);
    restored.record().is_inserted = is_made_up;
    // eglretrace lowers the count to this driver's limit.
    if (samples) restored.word(*samples) = to_number(PrintedCall(awaited_).argument(*samples));
    pass_on_call(restored.record(), number_);
}

/// Where the program found a fence signalled, eglretrace waits for it in short steps, even if the program only looked.
void ReplayFilter::take_fence_poll(const Record& wait) {
    const PrintedCall recorded(awaited_);
    if (wait.result() == GL_TIMEOUT_EXPIRED && recorded.result != "GL_TIMEOUT_EXPIRED") return;
    constexpr int kFlags = 1;
    constexpr int kTimeout = 2;
    RecordCopy restored(wait);
    if (recorded.name == "glGetSynciv") {
        restored.word(kFlags) = restored.word(kTimeout) = 0;
    } else {
        restored.word(kTimeout) = to_number(recorded.argument(kTimeout));
    }
    awaited_.clear();
    pass_on_call(restored.record(), number_);
}

bool ReplayFilter::lacks_recorded_extensions() const {
    const auto is_lacking = [this](const std::string& name) {
        // apitrace adds those for debugging to any driver's.
        return extensions_.count(name) == 0 && name.find("_debug") == std::string::npos;
    };
    const Extensions& recorded = recording_.gl_extensions;
    return recorded.empty() || std::any_of(recorded.begin(), recorded.end(), is_lacking);
}

/// The program is not blamed for what this driver cannot do, nor for any error that may follow from that.
void ReplayFilter::take_failure(const Record& call) {
    if (uses_tile_samples(call.call) && extensions_.count(kTileSamplesExtension) == 0) {
        RecordCopy stood_in_for(call);
        stood_in_for.record().error = GL_NO_ERROR;
        return take_replayed(stood_in_for.record());
    }
    if (lacks_recorded_extensions() && names_an_extension(awaited_)) log_.lost_calls.emplace(name_of(call.call));
    if (log_.lost_calls.empty() && log_.unlinked_programs.empty() && !is_fake(awaited_)) pass_on_call(call, number_);
}

void ReplayFilter::pass_on_call(const Record& call, uint64_t number) {
    const uint64_t words[] = {0, 0, number};
    const Record header{Call::glDebugMessageInsert, GL_NO_ERROR, 0, true, call.thread, 0, 0};
    const std::vector<GLuint> names = generated_names(awaited_);
    pass_on(RecordCopy(header, words, as_bytes(names)).record());
    pass_on(call);
    if (call.is_inserted) return;
    const Call core = core_of(call.call);
    if (is_draw(core) || is_clear(core) || core == Call::glBlitFramebuffer) last_work_[call.thread] = next_ordinal_;
    if (keeps_places_) log_.places.push_back({uint32_t(number), core});
    ++next_ordinal_;
}

void ReplayFilter::pass_on(const Record& record) {
    for (const Listener& listener : listeners_) listener.sink->take(record);
}

}  // namespace kachel::doctor
