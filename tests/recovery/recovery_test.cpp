#include "gpu/gles/gl.h"
#include "platform/egl_context.h"
#include "rig.h"
#include "support/pictures.h"

namespace kachel::test {
namespace {

class Recovery : public Rig {
protected:
    Showroom room;
    void* window = driver.add_window(kSize);
};
using Windows = Recovery;

TEST_F(Recovery, AWindowAndAHeadlessDisplayAgreeAndNeedNoRecovery) {
    const Image headless = reference(room.scene);
    EXPECT_LE(max_difference(window_reference(room.scene), headless), 2);
    EXPECT_EQ(recoveries, 0U);
    room.pose(1);
    EXPECT_FALSE(same(reference(room.scene), headless));
}

TEST_F(Recovery, TheNextDrawBringsThePictureBack) {
    Engine engine = make_engine();
    Display display = open(engine, window);
    ASSERT_TRUE(*display.draw(room.scene));
    driver.lose_all();
    room.pose(1);
    ASSERT_TRUE(*display.draw(room.scene));
    EXPECT_EQ(driver.window(window).swaps, 2U);
    EXPECT_EQ(recoveries, 1U);
    EXPECT_EQ(engine.device().generation(), 1U);
    EXPECT_EQ(display.statistics().failed_frames, 0U);
    EXPECT_TRUE(same(shown_in(window), window_reference(room.scene)));
}

TEST_F(Recovery, APictureLostBeforeItIsReadIsDrawnAgain) {
    const Image expected = reference(room.scene);
    Display display = *make_engine().create_display(kSize, with_shadows());
    ASSERT_TRUE(*display.draw(room.scene));
    driver.lose_all();
    EXPECT_TRUE(same(*display.read_pixels(), expected));

    ASSERT_TRUE(succeeded(display.request_pixels()));
    driver.lose_all();
    std::optional<Image> polled;
    ASSERT_TRUE(eventually([&] { return (polled = *display.poll_pixels()).has_value(); }));
    EXPECT_TRUE(same(polled.value_or(Image()), expected));
    EXPECT_EQ(recoveries, 2U);
}

TEST_F(Recovery, OneLossCountsOnceHoweverManyCallsFail) {
    const std::shared_ptr<Device> device = *Device::create(options());
    ASSERT_TRUE(succeeded(device->queue().begin_frame()));
    driver.lose_all();
    for (int call = 0; call < 3; ++call) EXPECT_EQ(device->create_sampler({}).error().code, ErrorCode::ContextLost);
    EXPECT_EQ(device->queue().end_frame().error().code, ErrorCode::ContextLost);
    EXPECT_TRUE(succeeded(device->create_sampler({})));
    EXPECT_EQ(device->generation(), 1U);
}

TEST_F(Recovery, AnotherPoolIsNotDisturbed) {
    Engine engine = make_engine();
    ResourcePool other_pool = *engine.create_pool(options().connection);
    Display bystander = *other_pool.create_display(NativeWindow::android(window), with_shadows());
    Display victim = *engine.create_display(kSize, with_shadows());
    ASSERT_TRUE(*bystander.draw(room.scene) && *victim.draw(room.scene));
    const Image expected = shown_in(window);
    driver.lose_last_drawn();
    ASSERT_TRUE(succeeded(victim.read_pixels()));

    const FailingDriver::Tally before = driver.tally();
    EXPECT_FALSE(*bystander.draw(room.scene));
    bystander.repaint();
    EXPECT_TRUE(*bystander.draw(room.scene));
    EXPECT_TRUE(same(shown_in(window), expected));
    EXPECT_EQ(driver.tally().uploaded_bytes, before.uploaded_bytes);
    EXPECT_EQ(driver.tally().contexts_made, before.contexts_made);
    EXPECT_EQ(other_pool.device().generation(), 0U);
    EXPECT_EQ(engine.device().generation(), 1U);
}

TEST_F(Recovery, AHostThatReplacesItsContextSaysSo) {
    const Image expected = reference(room.scene);
    const auto egl_display = *EglDisplay::open(*EglLibrary::load(options().egl_library), {});
    std::unique_ptr<EglContext> host;
    const auto replace_context = [&] {
        host.reset();
        host = *EglContext::create(egl_display, nullptr, EGL_NO_CONTEXT, false);
        host->make_current(EGL_NO_SURFACE).value();
    };
    replace_context();
    {
        Engine engine = *Engine::adopt_current_context(options());
        Display display = *engine.create_display(kSize, with_shadows());
        ASSERT_TRUE(*display.draw(room.scene));
        replace_context();
        engine.device().mark_lost();
        EXPECT_TRUE(*display.draw(room.scene));
        EXPECT_TRUE(same(*display.read_pixels(), expected));
        EXPECT_EQ(recoveries, 1U);

        // A device that ends before it has recovered must leave the new context alone.
        replace_context();
        engine.device().mark_lost();
    }
    EXPECT_EQ(driver.tally().gl_objects, 0U);
}

TEST_F(Recovery, ALostSurfaceIsReplacedAndNothingElse) {
    Engine engine = make_engine();
    Display display = open(engine, window);
    ASSERT_TRUE(*display.draw(room.scene));
    const FailingDriver::Tally before = driver.tally();
    driver.fail_next_swap(window);
    room.pose(1);
    EXPECT_TRUE(*display.draw(room.scene));
    EXPECT_EQ(driver.tally().surfaces_made, before.surfaces_made + 1);
    EXPECT_EQ(driver.tally().contexts_made, before.contexts_made);
    EXPECT_TRUE(same(shown_in(window), window_reference(room.scene)));
}

TEST_F(Recovery, TheWindowGoesAndReturnsThreeTimes) {
    Engine engine = make_engine();
    Display display = open(engine, window);
    ASSERT_TRUE(*display.draw(room.scene));
    const Image expected = shown_in(window);
    const FailingDriver::Tally before = driver.tally();
    for (int round = 0; round < 3; ++round) {
        display.suspend();
        EXPECT_EQ(driver.tally().surfaces, 0U);
        const uint64_t calls = driver.tally().calls;
        EXPECT_FALSE(*display.draw(room.scene));
        EXPECT_FALSE(display.is_behind());
        EXPECT_EQ(driver.tally().calls, calls);

        window = driver.add_window(kSize);
        ASSERT_TRUE(succeeded(display.resume(NativeWindow::android(window))));
        EXPECT_TRUE(*display.draw(room.scene));
        EXPECT_TRUE(same(shown_in(window), expected));
    }
    EXPECT_EQ(driver.tally().surfaces_made, before.surfaces_made + 3);
    EXPECT_EQ(driver.tally().contexts_made, before.contexts_made);
    EXPECT_EQ(driver.tally().uploaded_bytes, before.uploaded_bytes);
}

TEST_F(Recovery, MakeCurrentFailsForAWhileAfterResume) {
    Engine engine = make_engine();
    Display display = open(engine, window);
    ASSERT_TRUE(*display.draw(room.scene));
    const Image expected = shown_in(window);
    for (const int error : {EGL_BAD_ALLOC, EGL_BAD_NATIVE_WINDOW, EGL_CONTEXT_LOST}) {
        SCOPED_TRACE(error);
        display.suspend();
        driver.fail_make_current(error);
        window = driver.add_window(kSize);
        ASSERT_TRUE(succeeded(display.resume(NativeWindow::android(window))));
        const uint64_t draws = driver.tally().draws;
        for (int frame = 0; frame < 3; ++frame) EXPECT_TRUE(failed_with(display.draw(room.scene), "eglMakeCurrent"));
        EXPECT_TRUE(display.is_behind());
        EXPECT_EQ(driver.tally().draws, draws);

        driver.behave();
        EXPECT_TRUE(*display.draw(room.scene));
        EXPECT_TRUE(same(shown_in(window), expected));
    }
    EXPECT_EQ(display.statistics().failed_frames, 9U);
}

TEST_F(Windows, TheQueriedSizeOutranksTheResizeEvent) {
    const Image large = window_reference(room.scene, {48, 40});
    Engine engine = make_engine();
    Display display = open(engine, window);
    ASSERT_TRUE(*display.draw(room.scene));
    const Image small = shown_in(window);

    ASSERT_TRUE(succeeded(display.resize({48, 40})));
    EXPECT_TRUE(*display.draw(room.scene));
    EXPECT_TRUE(same(shown_in(window), small));
    driver.resize_window(window, {48, 40});
    EXPECT_TRUE(*display.draw(room.scene));
    EXPECT_TRUE(same(shown_in(window), large));
    driver.resize_window(window, kSize);
    EXPECT_TRUE(*display.draw(room.scene));
    EXPECT_TRUE(same(shown_in(window), small));
}

TEST_F(Windows, ASecondIsResizedAndClosedBesideTheFirst) {
    Engine engine = make_engine();
    Display first = open(engine, window);
    for (int step = 0; step < 4; ++step) {  // Fills the uniform ring.
        room.pose(step);
        ASSERT_TRUE(*first.draw(room.scene));
    }
    const Image expected = shown_in(window);
    std::vector<uint64_t> objects_left;
    for (int round = 0; round < 3; ++round) {
        {
            void* other = driver.add_window(kSize);
            Display second = open(engine, other);
            ASSERT_TRUE(*second.draw(room.scene));
            EXPECT_TRUE(same(shown_in(other), expected));
            driver.resize_window(other, {20, 24});
            ASSERT_TRUE(*second.draw(room.scene));
            EXPECT_EQ(second.size(), (Size{20, 24}));
        }
        first.repaint();
        ASSERT_TRUE(*first.draw(room.scene));
        EXPECT_TRUE(same(shown_in(window), expected));
        objects_left.push_back(driver.tally().gl_objects);
    }
    EXPECT_EQ(objects_left.front(), objects_left.back());
}

TEST_F(Windows, ADeepOrTranslucentFirstConfigIsPassedOver) {
    const auto egl_display = *EglDisplay::open(*EglLibrary::load(options().egl_library), {});
    const EGLint wanted[] = {EGL_SURFACE_TYPE,    EGL_WINDOW_BIT,     EGL_DEPTH_SIZE, 24,
                             EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_NONE};
    std::array<EGLConfig, 256> configs{};
    EGLint count = 0;
    EGLint red_bits = 0;
    egl_display->egl().ChooseConfig(egl_display->handle(), wanted, configs.data(), EGLint(configs.size()), &count);
    egl_display->egl().GetConfigAttrib(egl_display->handle(), configs[0], EGL_RED_SIZE, &red_bits);
    ASSERT_GT(red_bits, 8);

    Engine engine = make_engine();
    const Display display = open(engine, window);
    EXPECT_EQ(driver.window(window).red_bits, 8);
    EXPECT_EQ(driver.window(window).alpha_bits, 0);
}

/// The other tests rest on the driver's noticing these.
TEST_F(Recovery, TheDriverFlagsWhatGlForbids) {
    const auto egl = *EglLibrary::load(options().egl_library);
    const auto egl_display = *EglDisplay::open(egl, {});
    gles::Gl gl;
    gl.load(*egl).value();
    const auto maker = *EglContext::create(egl_display, nullptr, EGL_NO_CONTEXT, false);
    const auto sibling = *EglContext::create(egl_display, nullptr, maker->handle(), false);
    const auto stranger = *EglContext::create(egl_display, nullptr, EGL_NO_CONTEXT, false);
    GLuint buffer = 0;
    GLuint framebuffer = 0;
    maker->make_current(EGL_NO_SURFACE).value();
    gl.GenFramebuffers(1, &framebuffer);
    gl.GenBuffers(1, &buffer);
    gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl.BufferData(GL_ARRAY_BUFFER, sizeof buffer, &buffer, GL_STATIC_DRAW);
    GLsync fence = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    sibling->make_current(EGL_NO_SURFACE).value();
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl.WaitSync(fence, 0, GL_TIMEOUT_IGNORED);
    stranger->make_current(EGL_NO_SURFACE).value();
    gl.DeleteBuffers(1, &buffer);
    EXPECT_EQ(driver.take_violations(),
              (std::vector<std::string>{"glBindFramebuffer: the name belongs to another context",
                                        "glBindBuffer: nobody waited for the context that filled it",
                                        "glWaitSync: the fence was not flushed",
                                        "glDeleteBuffers: the name is not one of this share group"}));
}

}  // namespace
}  // namespace kachel::test
