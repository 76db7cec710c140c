// KMS on its own, with buffers that the CPU fills.

#include <atomic>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <future>
#include <set>

#include <drm_fourcc.h>
#include <gmock/gmock.h>
#include <sys/syscall.h>

#include "platform/guest/guest.h"
#include "platform/kms/topology.h"
#include "support/results.h"

namespace kachel::test {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using testing::HasSubstr;

constexpr KmsMode kSmall{{640, 480}};

/// Four quarters, each of a colour that `seed` changes, in RGBA or in XRGB8888's order of bytes.
void paint(uint8_t* memory, size_t pitch, Size size, uint8_t seed, bool blue_first) {
    std::vector<uint8_t> row(size_t(size.width) * 4, 255);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; (y == 0 || y == size.height / 2) && x < size.width; ++x) {
            row[x * 4 + (blue_first ? 2 : 0)] = x < size.width / 2 ? 200 : 20;
            row[x * 4 + 1] = y == 0 ? 180 : 40;
            row[x * 4 + (blue_first ? 0 : 2)] = seed;
        }
        std::memcpy(memory + y * pitch, row.data(), row.size());
    }
}

Image pattern(Size size, uint8_t seed) {
    Image image{size, std::vector<uint8_t>(size.area() * 4)};
    paint(image.pixels.data(), size_t(size.width) * 4, size, seed, false);
    return image;
}

/// An output, and a count of its events.
struct Screen {
    Screen(Kms& kms, int head, std::optional<KmsMode> mode = kSmall)
        : output(*kms.open_output(kConnectors[head], mode)) {
        output->set_events({[this](Clock::time_point time) {
                                last_time = time;
                                ++presented;
                            },
                            [this] { ++changed; }});
    }

    std::shared_ptr<const DmaBuffer> submit(uint8_t seed) const {
        std::shared_ptr<const DmaBuffer> buffer = *output->acquire();
        KACHEL_ASSERT(buffer, "the output has no buffer");
        with_memory(*buffer,
                    [&](uint8_t* memory) { paint(memory, buffer->planes[0].pitch, buffer->size, seed, true); });
        EXPECT_TRUE(succeeded(output->present()));
        return buffer;
    }

    void show(uint8_t seed) const {
        const int before = presented;
        submit(seed);
        EXPECT_TRUE(eventually([&] { return presented > before; }));
    }

    bool becomes(bool connected) const {
        return eventually([&] { return output->status().connected == connected; });
    }

    std::atomic<int> presented{0};
    std::atomic<int> changed{0};
    std::atomic<Clock::time_point> last_time{};
    std::unique_ptr<KmsOutput> output;
};

/// Holds the event thread in a callback of a screen's, so that flips stay pending for as long as this lives.
class HeldEvents {
public:
    explicit HeldEvents(Screen& screen) {
        const auto entered = std::make_shared<std::promise<void>>();
        screen.output->set_events({[&screen, entered, released = release_.get_future().share()](Clock::time_point) {
            if (++screen.presented > 1) return;
            entered->set_value();
            released.wait();
        }});
        screen.submit(0);
        entered->get_future().wait();
    }
    ~HeldEvents() { release_.set_value(); }

private:
    std::promise<void> release_;
};

/// The framebuffer and the width that each CRTC shows.
std::vector<std::pair<uint32_t, int>> crtc_states() {
    const kms::Node card = open_bystander();
    std::vector<std::pair<uint32_t, int>> states;
    for (const uint32_t id : kms::read_topology(card).crtcs) {
        const auto crtc = kms::own(card.drm().ModeGetCrtc(card.fd(), id), card.drm().ModeFreeCrtc);
        states.emplace_back(crtc->buffer_id, crtc->mode_valid ? crtc->mode.hdisplay : 0);
    }
    return states;
}

std::ptrdiff_t count_entries(const char* folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

std::optional<fs::path> event_thread() {
    for (const fs::directory_entry& task : fs::directory_iterator("/proc/self/task")) {
        std::string name;
        if (std::ifstream(task.path() / "comm") >> name && name == "kachel-kms") return task.path();
    }
    return {};
}

/// With atomic commits, and with the legacy calls.
class Outputs : public GuestTest, public testing::WithParamInterface<bool> {
protected:
    static std::shared_ptr<Kms> open(KmsOptions options = {}) {
        options.atomic = GetParam();
        options.log = [](LogLevel, std::string_view message) { ADD_FAILURE() << message; };
        return *Kms::open(std::move(options));
    }
};

INSTANTIATE_TEST_SUITE_P(Kms, Outputs, testing::Bool(),
                         [](const auto& test) { return test.param ? "Atomic" : "Legacy"; });

TEST_P(Outputs, TwoHeadsShowTheirOwnPicturesInTheirOwnModes) {
    const auto kms = open();
    EXPECT_EQ(kms->is_atomic(), GetParam());
    Screen preferred(*kms, 0, {}), chosen(*kms, 1, KmsMode{{800, 600}, 56});
    EXPECT_EQ(preferred.output->status().mode.size, (Size{640, 480}));
    EXPECT_NEAR(chosen.output->status().mode.refresh_hz, 56.25, 0.01);
    for (const uint8_t seed : {10, 20, 30}) {
        const Clock::time_point before = Clock::now();
        preferred.show(seed);
        chosen.show(seed + 100);
        EXPECT_GT(chosen.last_time.load(), before);
        EXPECT_LT(chosen.last_time.load(), Clock::now());
    }
    expect_on_screen(0, pattern({640, 480}, 30));
    expect_on_screen(1, pattern({800, 600}, 130));
}

TEST_P(Outputs, OneFrameWaitsBehindThePendingFlip) {
    const auto kms = open();
    Screen screen(*kms, 0), other(*kms, 1);
    screen.show(1);
    std::set<std::shared_ptr<const DmaBuffer>> buffers;
    {
        const HeldEvents held(other);
        EXPECT_EQ(*screen.output->acquire(), *screen.output->acquire());
        buffers = {screen.submit(2), screen.submit(3)};
        EXPECT_EQ(*screen.output->acquire(), nullptr);
    }
    ASSERT_TRUE(eventually([&] { return screen.presented == 3; }));
    EXPECT_EQ(screen.changed, 1);
    buffers.insert(*screen.output->acquire());
    EXPECT_EQ(buffers.size(), 3U);
    expect_on_screen(0, pattern(kSmall.size, 3));
}

TEST_P(Outputs, UnpluggingDuringAFlipLeavesTheOthersRunning) {
    const auto kms = open();
    Screen stays(*kms, 0), goes(*kms, 1);
    goes.show(1);
    const uint64_t epoch = goes.output->status().epoch;
    {
        const HeldEvents held(stays);
        goes.submit(2);
        goes.submit(3);
        plug(1, false);
    }
    ASSERT_TRUE(goes.becomes(false));
    EXPECT_EQ(*goes.output->acquire(), nullptr);
    for (const uint8_t seed : {40, 50, 60}) stays.show(seed);
    expect_on_screen(0, pattern(kSmall.size, 60));
    EXPECT_EQ(crtc_states()[1].second, 0) << "the unplugged head still scans out";

    plug(1, true);
    ASSERT_TRUE(goes.becomes(true));
    EXPECT_NE(goes.output->status().epoch, epoch);
    goes.show(70);
    expect_on_screen(1, pattern(kSmall.size, 70));
}

TEST_P(Outputs, AScreenPluggedInLaterShowsThePicture) {
    plug(0, false);
    plug(1, false);
    std::promise<KmsConnector> announced;
    KmsOptions options;
    options.on_hotplug = [&](const KmsConnector& connector) { announced.set_value(connector); };
    const auto kms = open(options);
    EXPECT_FALSE(kms->connectors()[1].connected);
    Screen screen(*kms, 1, {});
    EXPECT_EQ(*screen.output->acquire(), nullptr);

    plug(1, true);
    const KmsConnector connector = announced.get_future().get();
    EXPECT_EQ(connector.name, kConnectors[1]);
    ASSERT_TRUE(connector.connected);
    EXPECT_EQ(screen.changed, 1);
    screen.show(80);
    expect_on_screen(1, pattern(connector.modes[0].size, 80));
}

TEST_P(Outputs, AFrameBegunBeforeUnpluggingIsDropped) {
    const auto kms = open();
    Screen screen(*kms, 0);
    screen.show(1);
    ASSERT_TRUE(*screen.output->acquire());
    plug(0, false);
    ASSERT_TRUE(screen.becomes(false));
    EXPECT_TRUE(succeeded(screen.output->present()));
    plug(0, true);
    ASSERT_TRUE(screen.becomes(true));
    screen.show(90);
    expect_on_screen(0, pattern(kSmall.size, 90));
    EXPECT_EQ(screen.presented, 2);
}

TEST_P(Outputs, ClosingRestoresTheCrtcAndLeaksNothing) {
    const auto use = [] {
        const auto kms = open();
        const auto before = crtc_states();
        {
            const Screen screen(*kms, 0, KmsMode{{800, 600}});
            screen.show(1);
            EXPECT_EQ(crtc_states()[0].second, 800);
            screen.submit(2);
        }
        EXPECT_NE(before[0].first, 0U) << "the console should have been showing";
        EXPECT_EQ(crtc_states(), before);
    };
    use();  // Mesa may keep something from its first start.
    const auto descriptors = count_entries("/proc/self/fd");
    use();
    EXPECT_EQ(count_entries("/proc/self/fd"), descriptors);
    EXPECT_TRUE(eventually([] { return !event_thread(); }));
}

// Without 3D, virtio-gpu's render node cannot allocate, so this takes the last way: the display controller does.
TEST_P(Outputs, TheGpuMayBeAnotherNode) {
    const auto kms = open({kCard, "/dev/dri/renderD128"});
    const Screen screen(*kms, 0);
    screen.show(110);
    expect_on_screen(0, pattern(kSmall.size, 110));
}

using Card = GuestTest;

TEST_F(Card, ListsEveryConnector) {
    plug(1, false);
    const std::vector<KmsConnector> connectors = (*Kms::open())->connectors();
    ASSERT_EQ(connectors.size(), 2U);
    EXPECT_EQ(connectors[0].name, kConnectors[0]);
    EXPECT_EQ(connectors[0].modes.at(0).size, (Size{640, 480}));
    EXPECT_FALSE(connectors[1].connected);
    EXPECT_EQ((*Kms::open({"/dev/dri/card1"}))->connectors().at(1).name, "Virtual-4");
}

TEST_F(Card, ErrorsNameTheirCause) {
    EXPECT_TRUE(failed_with(Kms::open({"/dev/dri/renderD128"}), "renderD128 has no connectors"));
    EXPECT_TRUE(failed_with(Kms::open({kCard, "/dev/dri/renderD200"}), "renderD200: No such file"));
    ASSERT_EQ(seteuid(65534), 0);
    EXPECT_TRUE(failed_with(Kms::open(), "card0: Permission denied; join the group"));
    ASSERT_EQ(seteuid(0), 0);

    const auto kms = *Kms::open();
    EXPECT_TRUE(failed_with(Kms::open(), "not the DRM master of /dev/dri/card0"));
    EXPECT_TRUE(failed_with(kms->open_output("DP-1"), "no connector \"DP-1\"; it has Virtual-1, Virtual-2"));
    EXPECT_TRUE(failed_with(kms->open_output("Virtual-1", KmsMode{{123, 45}}),
                            "Virtual-1: there is no mode 123x45; the modes are 640x480@"));
    const Screen screen(*kms, 0);
    EXPECT_TRUE(failed_with(kms->open_output("Virtual-1"), "Virtual-1 is open already"));
    EXPECT_TRUE(failed_with(screen.output->present(), "no buffer has been acquired"));
}

// virtio-gpu imports no other device's memory.
TEST_F(Card, DevicesThatShareNoMemoryAreRefused) {
    const auto output = (*Kms::open({kCard, "/dev/dri/card1"}))->open_output(kConnectors[0]);
    EXPECT_TRUE(failed_with(output, "card0 cannot import it"));
    EXPECT_TRUE(failed_with(output, "card1 cannot import it"));
}

TEST_F(Card, AScreenWithoutTheWantedModeGetsItsPreferredOne) {
    plug(0, false);
    std::promise<std::string> warning;
    KmsOptions options;
    options.log = [&](LogLevel, std::string_view message) { warning.set_value(std::string(message)); };
    const auto kms = *Kms::open(options);
    const Screen screen(*kms, 0, KmsMode{{123, 45}});
    plug(0, true);
    EXPECT_THAT(warning.get_future().get(), HasSubstr("no mode 123x45"));
    screen.show(120);
    expect_on_screen(0, pattern({640, 480}, 120));
}

TEST_F(Card, ACallbackMayDestroyItsOutputAndTheLastReference) {
    Screen screen(**Kms::open(), 0);
    std::promise<void> submitted, destroyed;
    screen.output->set_events({[&](Clock::time_point) {
        submitted.get_future().wait();
        screen.output.reset();
        destroyed.set_value();
    }});
    screen.submit(1);
    submitted.set_value();
    destroyed.get_future().wait();
    ASSERT_TRUE(eventually([] { return !event_thread(); }));
    EXPECT_TRUE(succeeded(Kms::open()));
}

TEST_F(Card, TheEventThreadSleepsWithNoTimeout) {
    const Screen screen(**Kms::open(), 0);
    screen.show(1);
    EXPECT_TRUE(eventually([] {
        std::string call, sources, count, timeout;
        std::ifstream(event_thread().value_or("") / "syscall") >> call >> sources >> count >> timeout;
        return call == std::to_string(SYS_poll) && int(std::stoull(timeout, nullptr, 16)) == -1;
    }));
}

TEST_F(Card, ADmaBufferIsLinearAndOwnsOneDescriptor) {
    ASSERT_TRUE(succeeded(allocate_dma_buffer(kCard, {8, 8})));
    const auto descriptors = count_entries("/proc/self/fd");
    auto buffer = *allocate_dma_buffer(kCard, {100, 50});
    EXPECT_EQ(count_entries("/proc/self/fd"), descriptors + 1);
    EXPECT_EQ(buffer->fourcc, DRM_FORMAT_XRGB8888);
    EXPECT_EQ(buffer->modifier, DRM_FORMAT_MOD_LINEAR);
    EXPECT_GE(lseek(buffer->planes.at(0).fd, 0, SEEK_END), 100 * 50 * 4);
    EXPECT_TRUE(succeeded(Kms::open())) << "the allocation has kept the screens";
    buffer.reset();
    EXPECT_EQ(count_entries("/proc/self/fd"), descriptors);
}

}  // namespace
}  // namespace kachel::test
