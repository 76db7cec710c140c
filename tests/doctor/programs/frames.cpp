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
    run_with_no_swap(kit, [] {
        GLuint pixel = 0;
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    });
}
