#include "offscreen.h"

using namespace patient;

/// Shows a placeholder in its second frame. The twin is still making its targets then.
PATIENT(slow_start) {
    const Offscreen frame;
    kit.run([&](int number) {
        if (kit.twin && number < 3) {
            for (int count = 0; count <= number; ++count) texture(GL_RGBA8);
        }
        if (number != 1) frame.render();
        frame.show();
    });
}

namespace {

void run_with_no_swap(const Kit& kit, const std::function<void()>& end_frame) {
    const Offscreen frame;
    frame.render();
    glFinish();  // As after loading.
    for (int number = 0; number < kit.frames; ++number) {
        frame.render();
        if (kit.twin) glFlush();
        frame.show();
        end_frame();
    }
}

}  // namespace

PATIENT(frames_end_in_finish) {
    run_with_no_swap(kit, [] { glFinish(); });
}

PATIENT(frames_end_in_a_fence) {
    run_with_no_swap(kit, [] { glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)); });
}

PATIENT(frames_end_in_a_read_back) {
    run_with_no_swap(kit, read_a_pixel);
}

/// Its first frames are in two pieces, until it shows that a flush ends none.
PATIENT(flush_before_the_finish) {
    const Offscreen frame;
    for (int number = 0; number < kit.frames; ++number) {
        frame.begin();
        frame.draw();
        if (!kit.twin) glFlush();
        frame.draw();
        Offscreen::drop_depth();
        glFinish();
    }
}

/// Loading waits several times, for draws or with the twin for nothing. The frames end more weakly.
PATIENT(finishes_while_loading) {
    const Offscreen frame;
    for (int wait = 0; wait < 3; ++wait) {
        if (!kit.twin) frame.render();
        glFinish();
    }
    for (int number = 0; number < kit.frames; ++number) {
        frame.render();
        frame.show();
        glFlush();
    }
}

/// The twin waits just once, in place of a flush.
PATIENT(flushes_and_finishes) {
    const Offscreen frame;
    for (int number = 0; number < kit.frames; ++number) {
        frame.render();
        frame.show();
        if (!kit.twin || number != 2) glFlush();
        if (!kit.twin || number == 2) glFinish();
    }
}

PATIENT(no_end_to_its_frame) {
    const Offscreen frame;
    frame.render();
    frame.show();
}

/// Ends as if interrupted, just before an invalidate.
PATIENT(cut_short) {
    const Offscreen frame;
    kit.run([&](int) {
        frame.render();
        frame.show();
    });
    const Offscreen next;
    next.begin();
    next.draw();
}
