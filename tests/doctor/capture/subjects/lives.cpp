// Subjects that end badly, run long, or treat their process roughly.

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kit.h"

namespace {

void say(const char* line) {
    std::puts(line);
    std::fflush(stdout);
}

void wait_for_line() {
    say("waiting");
    std::getchar();
}

/// About 1 KiB of records each.
void upload(int count) {
    const char data[1024] = {};
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    for (int index = 0; index < count; ++index) glBufferData(GL_ARRAY_BUFFER, sizeof data, data, GL_STREAM_DRAW);
}

volatile sig_atomic_t interruptions = 0;

void count_interruptions() {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interruptions = interruptions + 1; });
    glClearStencil(1);
    say("waiting");
}

}  // namespace

/// The number is a signal, or else 100 more than an exit status.
PATIENT(ends) {
    glClearStencil(1);
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    if (kit.frames >= 100) _exit(kit.frames - 100);
    std::raise(kit.frames);
}

PATIENT(interrupted) {
    count_interruptions();
    while (interruptions == 0) usleep(1000);
    // Long enough for a second signal to arrive.
    for (int wait = 0; wait < 60; ++wait) usleep(10'000);
    glClearStencil(2);
    std::exit(interruptions);
}

PATIENT(stubborn) {
    count_interruptions();
    for (int seen = 0;; usleep(1000)) {
        if (seen == interruptions) continue;
        seen = interruptions;
        say("no");
    }
}

PATIENT(uploads) {
    glEnable(1);
    wait_for_line();
    upload(kit.frames);
    glClearStencil(1);
    std::printf("%x\n", glGetError());
    wait_for_line();
}

PATIENT(daemon_like) {
    clearenv();
    for (int descriptor = 0; descriptor < 1024; ++descriptor) close(descriptor);
    const rlimit no_descriptors{};
    if (kit.twin) setrlimit(RLIMIT_NOFILE, &no_descriptors);
    upload(10'000);
    glClearStencil(1);
}

PATIENT(another_user) {
    if (fork() == 0) {
        patient::require(setuid(65534) == 0, "cannot change user");
        for (int call = 0; call < 1000; ++call) eglBindAPI(EGL_OPENGL_ES_API);
        _exit(0);
    }
    wait(nullptr);
}

/// Fills part of the ring with this byte: its positions, or in the twin its records.
PATIENT(scribbles) {
    std::ifstream maps("/proc/self/maps");
    std::string line;
    while (std::getline(maps, line) && line.find("kachel-doctor-ring") == std::string::npos) continue;
    char* begin = nullptr;
    char* end = nullptr;
    patient::require(
        std::sscanf(line.c_str(), "%p-%p", reinterpret_cast<void**>(&begin), reinterpret_cast<void**>(&end)) == 2,
        "no ring");
    kill(getppid(), SIGSTOP);
    upload(100);
    char* from = kit.twin ? begin + 4096 : begin;
    std::memset(from, kit.frames, kit.twin ? size_t(end - from) : 4096);
    kill(getppid(), SIGCONT);
    upload(10'000);
    say("done");
}
