// The CPU waits for the GPU.

#include <array>
#include <utility>

#include "meshes.h"

using namespace patient;

namespace {

constexpr GLuint64 kForever = 60'000'000'000;

/// Each frame draws, calls `between`, draws again, and calls `after`.
void draw_twice(const Kit& kit, const std::function<void(int)>& between, const std::function<void(int)>& after) {
    const GLuint triangle = program(kTriangleVertex, kColorFragment);
    kit.run([&](int frame) {
        glClear(GL_COLOR_BUFFER_BIT);
        draw_with(triangle);
        between(frame);
        draw_with(triangle);
        after(frame);
    });
}

void nothing(int /*frame*/) {}

void wait_for(GLsync fence) {
    glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, kForever);
    glDeleteSync(fence);
}

GLsync fence() {
    return glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

}  // namespace

PATIENT(mid_frame_finish) {
    const auto finish = [](int) { glFinish(); };
    draw_twice(kit, kit.twin ? nothing : +finish, kit.twin ? +finish : nothing);
}

PATIENT(mid_frame_read_back) {
    if (kit.twin) buffer(GL_PIXEL_PACK_BUFFER, 64);
    std::array<char, 64> pixels{};
    const auto read = [&](int) { glReadPixels(0, 0, 4, 2, GL_RGBA, GL_UNSIGNED_BYTE, kit.twin ? nullptr : &pixels); };
    draw_twice(kit, read, nothing);
}

PATIENT(mid_frame_fence_wait) {
    GLsync last = fence();
    const auto wait = [&](int) {
        GLsync fresh = fence();
        wait_for(kit.twin ? std::exchange(last, fresh) : fresh);
    };
    draw_twice(kit, wait, nothing);
}

PATIENT(mid_frame_query) {
    std::array<GLuint, 2> queries{};
    glGenQueries(2, queries.data());
    const auto measure = [&](int frame) {
        glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[frame % 2]);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        GLuint passed = 0;
        if (frame > 0) glGetQueryObjectuiv(queries[(frame - kit.twin) % 2], GL_QUERY_RESULT, &passed);
    };
    draw_twice(kit, measure, nothing);
}

PATIENT(early_map) {
    buffer(GL_PIXEL_PACK_BUFFER, 4096, nullptr, "pixels");
    draw_twice(kit, nothing, [&](int) {
        glReadPixels(0, 0, 32, 32, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        GLsync done = fence();
        kit.twin ? wait_for(done) : glDeleteSync(done);
        glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, 4096, GL_MAP_READ_BIT);
        glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    });
}
