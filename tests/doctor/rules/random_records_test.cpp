// A context with no error checking, or a program that scribbles on its ring, hands the doctor calls that make no sense.

#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "examination.h"
#include "frame_builder.h"

namespace kachel::doctor {
namespace {

class Stream {
public:
    explicit Stream(RecordSink& sink) : sink_(sink) {}

    void write(Call call, const std::vector<uint64_t>& words, Bytes payload = {}, uint32_t thread = 1) {
        std::vector<uint64_t> memory(Record::size_of(words.size(), payload.size()) / 8);
        auto* record = new (memory.data())
            Record{call, 0, uint8_t(words.size()), false, thread, uint32_t(payload.size()), uint64_t(call)};
        auto* end = std::copy(words.begin(), words.end(), memory.data() + sizeof(Record) / 8);
        std::copy(payload.begin(), payload.end(), reinterpret_cast<unsigned char*>(end));
        sink_.take(*record);
    }

    /// Contexts 1 and 2 share their objects. Each has the thread and the surface of its number.
    void start(uint32_t context) {
        write(Call::eglCreateContext, {1, 1, context - 1, 0, context}, {}, context);
        write(Call::eglMakeCurrent, {1, context, context, context, 1}, {}, context);
        write(Call::DriverNote, {context}, as_bytes(std::string_view("renderer\nversion\n\n")), context);
        write(Call::SurfaceNote, {context, 64, 64, context == 1 ? 0U : 4U, 8, 8, 8, 8, 24, 8, 1, 0}, {}, context);
    }

private:
    RecordSink& sink_;
};

/// Mostly sensible calls, so that objects get made, attached and drawn to, with one argument in a while spoilt.
class Babbler {
public:
    Babbler(RecordSink& sink, unsigned seed) : stream_(sink), random_(seed) {}

    void run(int calls) {
        stream_.start(1);
        stream_.start(2);
        for (int call = 0; call < calls; ++call) below(4) == 0 ? any_call() : sensible_call();
    }

private:
    uint64_t below(uint64_t limit) { return random_() % limit; }
    uint64_t one_of(std::initializer_list<uint64_t> values) { return values.begin()[below(values.size())]; }
    uint64_t name() { return below(4); }
    uint64_t side() { return one_of({64, 64, 64, 17}); }
    uint64_t format() {
        return one_of({GL_RGBA8, GL_RGBA16F, GL_DEPTH24_STENCIL8, GL_DEPTH_COMPONENT16, GL_STENCIL_INDEX8});
    }
    uint64_t point() {
        return one_of({GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_DEPTH_ATTACHMENT, GL_DEPTH_STENCIL_ATTACHMENT});
    }
    uint64_t texture_target() {
        return one_of({GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_2D_ARRAY});
    }
    uint64_t buffer_target() { return one_of({GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER}); }
    uint64_t any_word() {
        return one_of({name(), name(), side(), format(), point(), texture_target(), buffer_target(), GL_FRAMEBUFFER,
                       INT32_MAX, uint64_t(INT32_MIN), ~uint64_t{0}, random_()});
    }

    void send(Call call, std::vector<uint64_t> words, const std::vector<uint32_t>& payload = {}) {
        if (!words.empty() && below(30) == 0) words[below(words.size())] = any_word();
        stream_.write(call, words, as_bytes(payload), below(20) == 0 ? 2 : 1);
    }

    void any_call() {
        const auto call = Call(below(size_t(Call::PictureNote) + 1));
        if (is_egl(call) && below(8) != 0) return;  // Most end the context.
        std::vector<uint64_t> words(below(16));
        std::vector<uint32_t> payload(below(9));
        for (uint64_t& word : words) word = any_word();
        for (uint32_t& value : payload) value = uint32_t(any_word());
        send(call, words, payload);
        if (is_egl(call)) stream_.start(1);
    }

    void sensible_call() {
        const uint64_t all_buffers = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
        switch (below(24)) {
            case 0: return send(Call::glBindTexture, {texture_target(), name()});
            case 1: return send(Call::glTexStorage2D, {texture_target(), 1 + below(3), format(), side(), side()});
            case 2:
                return send(Call::glTexImage2D, {GL_TEXTURE_2D, below(2), format(), side(), side(), 0, 0, 0, below(2)});
            case 3: return send(Call::glBindRenderbuffer, {GL_RENDERBUFFER, name()});
            case 4:
                return send(Call::glRenderbufferStorageMultisample,
                            {GL_RENDERBUFFER, one_of({0, 4}), format(), side(), side()});
            case 5: return send(Call::glBindFramebuffer, {one_of({GL_FRAMEBUFFER, GL_READ_FRAMEBUFFER}), name()});
            case 6: return send(Call::glFramebufferTexture2D, {GL_FRAMEBUFFER, point(), GL_TEXTURE_2D, name(), 0});
            case 7: return send(Call::glFramebufferRenderbuffer, {GL_FRAMEBUFFER, point(), GL_RENDERBUFFER, name()});
            case 8: return send(Call::glClear, {all_buffers & random_()});
            case 9: return send(Call::glInvalidateFramebuffer, {GL_FRAMEBUFFER, 1, 0}, {uint32_t(point())});
            case 10: return send(Call::glBlitFramebuffer, {0, 0, side(), 64, 0, 0, 64, 64, all_buffers & random_()});
            case 11:
                return send(below(2) ? Call::glEnable : Call::glDisable,
                            {one_of({GL_DEPTH_TEST, GL_BLEND, GL_SCISSOR_TEST})});
            case 12: return send(below(2) ? Call::glViewport : Call::glScissor, {0, 0, side(), side()});
            case 13: return send(Call::glUseProgram, {name()});
            case 14:
                return send(Call::ProgramNote, {name(), 1}, {uint32_t(below(5)), GL_SAMPLER_2D, 0, uint32_t(below(2))});
            case 15: return send(Call::glBindBuffer, {buffer_target(), name()});
            case 16:
                return send(Call::glBufferData, {buffer_target(), 600, 1, GL_STATIC_DRAW},
                            std::vector<uint32_t>(150, random_()));
            case 17: return send(Call::glReadPixels, {0, 0, 1, 1, GL_RGBA});
            case 18: return send(Call::glGenerateMipmap, {texture_target()});
            case 19:
                return send(below(2) ? Call::glDeleteTextures : Call::glDeleteFramebuffers, {1, 0}, {uint32_t(name())});
            case 20: return send(Call::eglSwapBuffers, {1, 1, 1});
            case 21: return send(Call::glDrawElements, {GL_TRIANGLES, one_of({6, 300}), GL_UNSIGNED_SHORT, 0});
            default: return send(Call::glDrawArrays, {GL_TRIANGLES, 0, 3});
        }
    }

    Stream stream_;
    std::mt19937 random_;
};

TEST(RandomRecords, AlwaysEndInAReportThatAddsUp) {
    for (const GpuProfile& profile : gpu_profiles()) {
        size_t passes = 0;
        size_t findings = 0;
        for (unsigned seed = 0; seed < 12; ++seed) {
            SCOPED_TRACE(testing::Message() << profile.name << ", seed " << seed);
            Examination examination({profile, true, true});
            std::unique_ptr<RecordSink> process = examination.begin_process();
            Babbler(*process, seed).run(4000);
            examination.end_process(std::move(process));
            const Report report = std::move(examination).finish().report;
            for (const FrameTraffic& frame : report.frames.kept()) {
                Traffic sum;
                for (const HardwarePass& pass : frame.passes) sum += pass.bytes;
                EXPECT_TRUE(sum.total() == frame.bytes.total() || frame.passes.size() == kMaxListedPasses);
                passes += frame.passes.size();
            }
            for (const Finding& finding : report.findings) EXPECT_FALSE(finding.symptom.empty()) << finding.rule->name;
            findings += report.findings.size();
        }
        EXPECT_GT(passes, 1000U) << "the calls made too little sense to test much";
        EXPECT_GT(findings, 20U);
    }
}

}  // namespace
}  // namespace kachel::doctor
