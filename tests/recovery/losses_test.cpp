// Losses in bulk: at each moment of a run in turn, a thousand in a row, and a real one.

#include <cstdlib>
#include <random>
#include <thread>

#include <malloc.h>

#include "gpu/gles/gl.h"
#include "platform/egl_display.h"
#include "rig.h"

namespace kachel::test {
namespace {

using Api = FailingDriver::Api;
using Pictures = std::vector<Image>;

class Losses : public Rig {
protected:
    using Run = std::function<Result<Pictures>()>;

    /// From start-up to the end, with no call that an application would not make anyway.
    Result<Pictures> two_displays() {
        Showroom room;
        void* window = driver.add_window(kSize);
        KACHEL_ASSIGN(Engine engine, Engine::create(options()));
        KACHEL_ASSIGN(Display headless, engine.create_display(kSize, with_shadows()));
        KACHEL_ASSIGN(Display screen, engine.create_display(NativeWindow::android(window), with_shadows()));
        Pictures pictures;
        for (int step = 0; step < 2; ++step) {
            room.pose(step);
            KACHEL_TRY(headless.draw(room.scene));
            KACHEL_TRY(screen.draw(room.scene));
            pictures.push_back(shown_in(window));
            KACHEL_ASSIGN(pictures.emplace_back(), headless.read_pixels());
        }
        EXPECT_EQ(recoveries.exchange(0), engine.device().generation());
        return pictures;
    }

    /// Only a stream, whose moments vary from run to run with the worker's pace.
    Run stream_on(Display& display, Showroom& room) {
        return [&]() -> Result<Pictures> {
            const NodeId model = room.add_large_model();
            EXPECT_TRUE(settle(display, room.scene));
            KACHEL_ASSIGN(Image picture, display.read_pixels());
            room.scene.remove(model);
            KACHEL_TRY(display.draw(room.scene));
            KACHEL_TRY(display.read_pixels());
            return Pictures{std::move(picture)};
        };
    }

    /// Repeats `run` with a loss at each of its moments, or at a sample of them, and perhaps another soon after.
    void sweep(const Run& run, Api api, std::optional<uint64_t> samples = {}, bool lose_again = false) {
        const auto moments = [&] { return api == Api::Egl ? driver.tally().egl_moments : driver.tally().gl_moments; };
        run().value();  // Fills the program cache, so that later runs make the same calls.
        const uint64_t start = moments();
        const Pictures expected = *run();
        const uint64_t length = moments() - start;
        const uint64_t runs = samples.value_or(length);
        const uint64_t losses_before = driver.tally().losses;
        std::mt19937 random(7);
        for (uint64_t index = 0; index < runs && !HasFailure(); ++index) {
            const uint64_t moment = samples ? random() % length : index;
            SCOPED_TRACE(testing::Message() << "moment " << moment << " of " << length);
            driver.lose_after(api, moment);
            if (lose_again) driver.lose_after(api, moment + 1 + random() % 300);
            const Result<Pictures> pictures = run();
            driver.behave();
            ASSERT_TRUE(succeeded(pictures));
            for (size_t i = 0; i < expected.size(); ++i) EXPECT_TRUE(same(pictures->at(i), expected[i])) << i;
            EXPECT_EQ(driver.take_violations(), std::vector<std::string>());
        }
        EXPECT_GT(driver.tally().losses - losses_before, lose_again ? runs : runs / 4);
        RecordProperty(api == Api::Egl ? "egl_moments" : "gl_moments", int(length));
    }

    void sweep_two_displays(Api api, std::optional<uint64_t> samples = {}, bool lose_again = false) {
        // Starting Mesa anew would take most of the time.
        const auto keeps_mesa = *EglDisplay::open(*EglLibrary::load(options().egl_library), {});
        sweep([&] { return two_displays(); }, api, samples, lose_again);
    }

    void sweep_stream(bool shared_uploads) {
        Showroom room;
        Display display = *make_engine(shared_uploads).create_display(kSize, with_shadows());
        display.pool().set_upload_policy(UploadPolicy::Streamed);
        sweep(stream_on(display, room), Api::Egl);
        sweep(stream_on(display, room), Api::Gl, 20);
    }
};

TEST_F(Losses, AtEveryEglCall) {
    sweep_two_displays(Api::Egl);
}
TEST_F(Losses, AtASampleOfGlCalls) {
    sweep_two_displays(Api::Gl, 60);
}
TEST_F(Losses, AgainDuringTheRecovery) {
    sweep_two_displays(Api::Gl, 25, true);
}
TEST_F(Losses, DuringAStreamOnASharedContext) {
    sweep_stream(true);
}
TEST_F(Losses, DuringAStreamInSlices) {
    sweep_stream(false);
}

TEST_F(Losses, AtEveryEglCallOfARecovery) {
    Showroom room;
    Engine engine = make_engine();
    void* window = driver.add_window(kSize);
    Display display = open(engine, window);
    const auto recover = [&]() -> Result<Pictures> {
        const uint64_t swaps = driver.window(window).swaps;
        driver.lose_all();
        display.repaint();
        KACHEL_TRY(display.draw(room.scene));
        EXPECT_EQ(driver.window(window).swaps, swaps + 1);
        return Pictures{shown_in(window)};
    };
    sweep(recover, Api::Egl);
    EXPECT_TRUE(same(shown_in(window), window_reference(room.scene)));
}

/// On softpipe, since LLVM 15 keeps a few types of each llvmpipe context in a global set for good.
class Leaks : public Rig {
protected:
    Leaks() {
        setenv("GALLIUM_DRIVER", "softpipe", 1);
        setenv("DRAW_USE_LLVM", "0", 1);
    }
    ~Leaks() override {
        unsetenv("GALLIUM_DRIVER");
        unsetenv("DRAW_USE_LLVM");
    }
};

TEST_F(Leaks, NoneInAThousandLosses) {
    // Compiling shaders takes nearly all the time, so there is only one, and that is simple.
    Showroom room;
    room.scene.set_visible(room.floor, false);
    Material unlit = room.scene.material(room.box_material);
    unlit.unlit = true;
    room.scene.set_material(room.box_material, unlit);
    Engine engine = make_engine();
    void* window = driver.add_window(kSize);
    Display display = *engine.create_display(NativeWindow::android(window), {1});
    ASSERT_TRUE(*display.draw(room.scene));
    const Image expected = shown_in(window);
    display.suspend();
    // The heap counts a thread's cache of free blocks as in use until that thread ends.
    const auto lose = [&](int times) {
        std::thread([&] {
            EXPECT_TRUE(succeeded(display.resume(NativeWindow::android(window))));
            for (int loss = 0; loss < times && !HasFailure(); ++loss) {
                driver.lose_all();
                display.repaint();
                EXPECT_TRUE(*display.draw(room.scene));
                EXPECT_TRUE(same(shown_in(window), expected));
            }
            display.suspend();
        }).join();
    };
    lose(100);  // The driver's own caches settle.
    const FailingDriver::Tally before = driver.tally();
    const auto heap_in_use = [] { return int64_t(mallinfo2().uordblks + mallinfo2().hblkhd); };
    const int64_t heap = heap_in_use();
    lose(900);
    EXPECT_EQ(recoveries, 1000U);
    EXPECT_EQ(driver.tally().contexts, before.contexts);
    EXPECT_EQ(driver.tally().surfaces, before.surfaces);
    EXPECT_EQ(driver.tally().gl_objects, before.gl_objects);
    const int64_t growth = heap_in_use() - heap;
    RecordProperty("heap_growth", int(growth));
    EXPECT_LT(growth, 900 * 16) << "the smallest block, leaked at each loss, would be twice that";
}

TEST(RealLoss, EndsInTheSamePixels) {
    int recoveries = 0;
    DeviceOptions options;
    options.on_recovered = [&] { ++recoveries; };
    Engine engine = *Engine::create(options);
    if (engine.device().capabilities().renderer.find("ANGLE") == std::string::npos)
        GTEST_SKIP() << "only ANGLE has CHROMIUM_lose_context";
    const auto lose_context =
        reinterpret_cast<void (*)(GLenum, GLenum)>((*EglLibrary::load({}))->GetProcAddress("glLoseContextCHROMIUM"));
    Showroom room;
    Display display = *engine.create_display(kSize, with_shadows());
    ASSERT_TRUE(*display.draw(room.scene));
    const Image expected = *display.read_pixels();
    for (int loss = 1; loss <= 3; ++loss) {
        Queue& queue = engine.device().queue();
        ASSERT_TRUE(succeeded(queue.begin_frame()));
        lose_context(GL_GUILTY_CONTEXT_RESET, GL_INNOCENT_CONTEXT_RESET);
        EXPECT_FALSE(queue.end_frame());
        EXPECT_TRUE(*display.draw(room.scene));
        EXPECT_TRUE(same(*display.read_pixels(), expected));
        EXPECT_EQ(recoveries, loss);
    }
}

}  // namespace
}  // namespace kachel::test
