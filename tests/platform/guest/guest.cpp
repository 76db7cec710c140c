#include "platform/guest/guest.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include <fmt/core.h>
#include <sys/mman.h>

namespace kachel::test {
namespace {

void write_setting(const std::string& path, const char* value) {
    ASSERT_TRUE(std::ofstream(path) << value << std::flush) << path;
}

}  // namespace

void GuestTest::SetUp() {
    ASSERT_TRUE(std::filesystem::exists("/run/kms-vm") && std::getenv("KACHEL_EXPECTED"))
        << "run test-kms-guest instead";
    plug(0, true);
    plug(1, true);
}

void plug(int head, bool connected) {
    write_setting(fmt::format("/sys/class/drm/card0-{}/status", kConnectors[head]), connected ? "on" : "off");
    write_setting("/sys/class/drm/card0/uevent", "change");  // Forcing the status announces nothing.
}

void expect_on_screen(int head, const Image& expected, int levels) {
    static int shots = 0;
    std::string name = fmt::format("within-{}-shot-{}-{}", levels, ++shots,
                                   testing::UnitTest::GetInstance()->current_test_info()->name());
    std::replace(name.begin(), name.end(), '/', '-');
    ASSERT_EQ(std::system(("kms-shot " + name).c_str()), 0);
    save_png(expected, fmt::format("{}/{}-card0-head{}.png", std::getenv("KACHEL_EXPECTED"), name, head)).value();
}

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return true;
}

kms::Node open_bystander() {
    kms::Node node = *kms::Node::open(*kms::Libraries::load(), kCard);
    node.drm().DropMaster(node.fd());
    return node;
}

void with_memory(const DmaBuffer& buffer, const std::function<void(uint8_t*)>& use) {
    // Mesa exports read-only descriptors, so the way to writable memory is through the card.
    const kms::Node node = open_bystander();
    drm_mode_map_dumb request{};
    ASSERT_EQ(node.drm().PrimeFDToHandle(node.fd(), buffer.planes[0].fd, &request.handle), 0);
    ASSERT_EQ(node.drm().Ioctl(node.fd(), DRM_IOCTL_MODE_MAP_DUMB, &request), 0);
    const auto size = size_t(lseek(buffer.planes[0].fd, 0, SEEK_END));
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, node.fd(), off_t(request.offset));
    ASSERT_NE(memory, MAP_FAILED);
    use(static_cast<uint8_t*>(memory));
    munmap(memory, size);
}

}  // namespace kachel::test
