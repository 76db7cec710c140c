#include "layer/recorder.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "layer/driver.h"
#include "layer/loader.h"
#include "layer/payload.h"
#include "layer/per_process.h"
#include "layer/roles.h"
#include "layer/thread.h"
#include "stream/mailbox.h"
#include "stream/notes.h"
#include "stream/ring.h"

namespace kachel::doctor::layer {
namespace {

/// Read at start-up, since a program may clear its environment.
[[gnu::constructor]] const char* mailbox_name() {
    static char name[Mailbox::kNameBytes];
    const char* value = name[0] ? nullptr : std::getenv(kMailboxVariable);
    if (value) std::strncpy(name, value, sizeof name - 1);
    return name;
}

class Recorder {
public:
    void announce(const Invocation& call, const Handles& current) {
        Release release{header_of(call, GL_NO_ERROR), {}, {}, current};
        const size_t count = std::min<size_t>(call.word_count, release.words.size());
        release.record.word_count = uint8_t(count);
        std::copy_n(call.words, count, release.words.begin());
        if (is_egl(call.call)) release.words[count - 1] = EGL_TRUE;
        std::string unused;
        release.payload = payload_of(call, GL_NO_ERROR, unused);
        const std::lock_guard lock(mutex_);
        take_release(release.record.thread);
        releases_.push_back(release);
    }

    uint64_t record(const Invocation& call, uint16_t error) {
        std::string storage;
        const Bytes payload = payload_of(call, error, storage);
        const Record record = header_of(call, error);
        const std::lock_guard lock(mutex_);
        if (has_role(call.call, Releases | Acquires)) {
            const std::optional<Release> own = take_release(record.thread);
            if (has_role(call.call, Acquires)) write_releases_before(call);
            if (own && own->ordinal) return *own->ordinal;
        }
        return write_call(record, call.words, payload);
    }

    void add(Call call, Span<const uint64_t> words, Bytes payload, uint16_t error) {
        const Record record{call, error, uint8_t(words.size()), !is_note(call), thread_id(), 0, 0};
        const std::lock_guard lock(mutex_);
        write(record, words.data(), payload);
    }

    uint64_t next_ordinal() const { return next_ordinal_.load(std::memory_order_relaxed); }

    /// Takes no lock: its holder does not exist in a child.
    void unmap_ring() { ring_.reset(); }

private:
    /// A call in progress, as it will be recorded if it succeeds.
    struct Release {
        Record record;
        std::array<uint64_t, 5> words;
        Bytes payload;
        Handles current;
        std::optional<uint64_t> ordinal;  ///< Once it is written.
    };
    struct Range {
        bool contains(uint64_t address) const { return address - begin < size; }

        uint64_t begin, size;
    };
    struct KnownModule {
        Range range;
        std::string path;
        bool may_be_gone = false;
    };

    static uint32_t thread_id() {
        static std::atomic<uint32_t> threads;
        if (this_thread.id == 0) this_thread.id = ++threads;
        return this_thread.id;
    }

    static Record header_of(const Invocation& call, uint16_t error) {
        return {call.call, error, call.word_count, false, thread_id(), 0, to_word(call.site)};
    }

    std::optional<Release> take_release(uint32_t thread) {
        const auto found = std::find_if(releases_.begin(), releases_.end(),
                                        [&](const Release& release) { return release.record.thread == thread; });
        if (found == releases_.end()) return std::nullopt;
        const Release release = *found;
        releases_.erase(found);
        return release;
    }

    /// A deletion can be written early, as it fails only if there is nothing to delete. A change of context is written
    /// early only if it is known to have succeeded.
    static bool must_precede(const Release& release, const Invocation& call) {
        if (release.record.call != Call::eglMakeCurrent) return true;
        if (!is_egl(call.call) || call.result() == 0) return false;
        const uint64_t* end = call.words + call.word_count;
        const uint64_t* begin = call.call == Call::eglMakeCurrent ? call.words : end - 1;
        return std::any_of(release.current.begin(), release.current.end(),
                           [&](uint64_t handle) { return handle != 0 && std::find(begin, end, handle) != end; });
    }

    void write_releases_before(const Invocation& call) {
        for (Release& release : releases_) {
            if (release.ordinal || !must_precede(release, call)) continue;
            release.ordinal = write_call(release.record, release.words.data(), release.payload);
        }
    }

    [[gnu::noinline]] Range introduce_module(const Record& record) {
        const auto known = std::find_if(modules_.begin(), modules_.end(),
                                        [&](const KnownModule& each) { return each.range.contains(record.site); });
        if (known != modules_.end() && !known->may_be_gone) return known->range;
        const std::optional<Module> module = module_at(record.site);
        // Code that was compiled at run time is in none.
        constexpr uint64_t kPage = 4096;
        const KnownModule found = module ? KnownModule{{module->begin, module->end - module->begin}, module->path}
                                         : KnownModule{{record.site / kPage * kPage, kPage}};
        const bool is_new =
            known == modules_.end() || known->path != found.path || known->range.begin != found.range.begin;
        (known == modules_.end() ? modules_.emplace_back() : *known) = found;
        if (module && is_new) {
            const uint64_t words[module_note::Count] = {module->begin, module->end, module->load_bias};
            write({Call::ModuleNote, 0, module_note::Count, false, record.thread, 0, 0}, words, as_bytes(module->path));
        }
        return found.range;
    }

    uint64_t write_call(const Record& record, const uint64_t* words, Bytes payload) {
        if (has_closed_a_library.load(std::memory_order_relaxed) && has_closed_a_library.exchange(false)) {
            for (KnownModule& module : modules_) module.may_be_gone = true;
            last_module_ = {0, 0};
        }
        if (!last_module_.contains(record.site)) last_module_ = introduce_module(record);
        write(record, words, payload);
        const uint64_t ordinal = next_ordinal();
        next_ordinal_.store(ordinal + 1, std::memory_order_relaxed);
        return ordinal;
    }

    void write(Record record, const uint64_t* words, Bytes payload) {
        record.payload_size = uint32_t(std::min(payload.size(), kMaxPayloadBytes));
        if (ring_ && ring_->write(record, words, payload.data())) return;
        ring_.reset();
        is_unobserved.store(true);
    }

    std::mutex mutex_;
    std::optional<RingWriter> ring_ = RingWriter::open(mailbox_name());
    std::atomic<uint64_t> next_ordinal_{0};
    Range last_module_{0, 0};
    std::vector<KnownModule> modules_;
    std::vector<Release> releases_;
};

PerProcess<Recorder> recorder;

}  // namespace

void announce_release(const Invocation& invocation, const Handles& current) {
    recorder->announce(invocation, current);
}

uint64_t record_call(const Invocation& invocation, uint16_t error) {
    return recorder->record(invocation, error);
}

uint64_t next_ordinal() {
    return recorder->next_ordinal();
}

void write_record(Call call, Span<const uint64_t> words, Bytes payload, uint16_t error) {
    recorder->add(call, words, payload, error);
}

void restart_recording_in_child() {
    if (Recorder* parents = recorder.abandon()) parents->unmap_ring();
}

}  // namespace kachel::doctor::layer
