// The parts of KMS that need no device, on hardware that the guest does not have.

#include <random>

#include <drm_fourcc.h>
#include <gmock/gmock.h>
#include <sys/sysmacros.h>

#include "platform/kms/flip_queue.h"
#include "platform/kms/routing.h"
#include "platform/kms/uevents.h"
#include "support/files.h"
#include "support/results.h"

namespace kachel::kms {
namespace {

using namespace std::string_literals;
using test::failed_with;
using testing::ElementsAre;
using testing::IsEmpty;

/// CEA's 1080-line timings.
Timings full_hd(uint32_t clock_khz, uint32_t flags = 0) {
    Timings timings{};
    timings.clock = clock_khz;
    timings.hdisplay = 1920;
    timings.htotal = 2200;
    timings.vdisplay = 1080;
    timings.vtotal = 1125;
    timings.flags = flags;
    return timings;
}

const std::vector<Timings> kTelevision = {full_hd(74250, DRM_MODE_FLAG_INTERLACE), full_hd(74250), full_hd(148352),
                                          full_hd(148500)};

TEST(KmsModes, RatesAreExact) {
    EXPECT_NEAR(mode_of(full_hd(148352)).refresh_hz, 59.94, 0.001);
    EXPECT_EQ(mode_of(full_hd(74250, DRM_MODE_FLAG_INTERLACE)).refresh_hz, 60);
    EXPECT_EQ(mode_of({}).refresh_hz, 0);
}

TEST(KmsModes, TheNearestProgressiveRateWins) {
    EXPECT_EQ(choose_mode(kTelevision, {{1920, 1080}, 60})->clock, 148500U);
    EXPECT_EQ(choose_mode(kTelevision, {{1920, 1080}, 59.94})->clock, 148352U);
    EXPECT_EQ(choose_mode({full_hd(148352)}, {{1920, 1080}, 60})->clock, 148352U);
    EXPECT_TRUE(same_timings(*choose_mode(kTelevision, {{1920, 1080}}), full_hd(74250)));
}

TEST(KmsModes, AMissingModeListsTheOthers) {
    EXPECT_TRUE(failed_with(choose_mode({full_hd(148352), full_hd(74250)}, {{1920, 1080}, 50}),
                            "no mode 1920x1080@50; the modes are 1920x1080@59.94, 1920x1080@30"));
    EXPECT_TRUE(failed_with(choose_mode(kTelevision, {{800, 600}}), "no mode 800x600;"));
}

/// Connector 1 can use either CRTC, connector 2 only the first.
Topology lopsided() {
    return {{{1, "HDMI-A-1", {}, 0b11}, {2, "DSI-1", {}, 0b01}}, {10, 11}, {{20, 0b01}, {21, 0b10}}};
}

TEST(KmsRouting, LeavesAConnectorTheOnlyCrtcThatItCanUse) {
    const Route first = find_route(lopsided(), 1, {}).value_or(Route{});
    const Route second = find_route(lopsided(), 2, {first}).value_or(Route{});
    EXPECT_THAT((std::array{first.crtc, first.plane.id, second.crtc, second.plane.id}), ElementsAre(11, 21, 10, 20));
}

TEST(KmsRouting, KeepsTheCrtcThatIsLit) {
    Topology topology = lopsided();
    topology.connectors[0].crtc = 10;
    const Route first = find_route(topology, 1, {}).value_or(Route{});
    EXPECT_EQ(first.crtc, 10U);
    EXPECT_FALSE(find_route(topology, 2, {first}));
}

TEST(KmsRouting, TakesNoPlaneFromAnotherCrtc) {
    Topology topology = lopsided();
    topology.planes = {{20, 0b11, 10}, {21, 0b11}};
    EXPECT_EQ(find_route(topology, 1, {}).value_or(Route{}).plane.id, 21U);
}

TEST(KmsPlanes, ListTheModifiersOfOneFormat) {
    constexpr uint64_t kAfbc = DRM_FORMAT_MOD_ARM_AFBC(AFBC_FORMAT_MOD_BLOCK_SIZE_16x16);
    struct Blob {
        drm_format_modifier_blob header{1, 0, 66, offsetof(Blob, formats), 3, offsetof(Blob, modifiers)};
        uint32_t formats[66] = {DRM_FORMAT_NV12, DRM_FORMAT_XRGB8888};
        drm_format_modifier modifiers[3] = {
            {0b11, 0, 0, DRM_FORMAT_MOD_LINEAR}, {0b10, 0, 0, kAfbc}, {0b10, 64, 0, kAfbc}};
    } blob[1];
    blob[0].formats[65] = DRM_FORMAT_RGB565;
    EXPECT_THAT(parse_modifiers(as_bytes(blob), DRM_FORMAT_XRGB8888), ElementsAre(DRM_FORMAT_MOD_LINEAR, kAfbc));
    EXPECT_THAT(parse_modifiers(as_bytes(blob), DRM_FORMAT_NV12), ElementsAre(DRM_FORMAT_MOD_LINEAR));
    EXPECT_THAT(parse_modifiers(as_bytes(blob), DRM_FORMAT_RGB565), ElementsAre(kAfbc));
    EXPECT_THAT(parse_modifiers(as_bytes(blob), DRM_FORMAT_YUYV), IsEmpty());
    EXPECT_THAT(parse_modifiers(as_bytes(blob).subspan(0, 40), DRM_FORMAT_XRGB8888), IsEmpty());
}

TEST(KmsUevents, OnlyThoseOfTheCardCount) {
    const std::string message = "change@/devices/drm/card1\0ACTION=change\0SUBSYSTEM=drm\0MAJOR=226\0MINOR=1\0"s;
    const auto connector = [](const std::string& text, dev_t card) {
        const std::optional<Hotplug> hotplug = parse_uevent(text, card);
        return hotplug ? int(hotplug->connector) : -1;
    };
    EXPECT_EQ(connector(message, makedev(226, 1)), 0);
    EXPECT_EQ(connector(message + "CONNECTOR=42", makedev(226, 1)), 42);
    EXPECT_EQ(connector(message, makedev(226, 0)), -1);
    EXPECT_EQ(connector("SUBSYSTEM=block\0MAJOR=226\0MINOR=1\0"s, makedev(226, 1)), -1);
    EXPECT_EQ(connector("", makedev(226, 0)), -1);
}

TEST(KmsFlipQueue, NeverHandsOutABufferInUseAndShowsFramesInOrder) {
    std::mt19937 random(1);
    FlipQueue queue;
    std::vector<int> in_use;  // On the screen, then those on their way.
    bool has_shown = false;
    for (int step = 0; step < 1000; ++step) {
        if (random() % 2 && !queue.is_full()) {
            const int index = queue.acquire();
            ASSERT_LT(index, FlipQueue::kBuffers);
            ASSERT_THAT(in_use, testing::Not(testing::Contains(index)));
            ASSERT_EQ(queue.acquire(), index);
            in_use.push_back(index);
            queue.push();
        } else if (queue.is_flipping()) {
            queue.finish_flip();
            if (std::exchange(has_shown, true)) in_use.erase(in_use.begin());
        }
        if (const std::optional<int> index = queue.start_flip()) {
            ASSERT_EQ(*index, in_use[has_shown ? 1 : 0]);
        }
    }
}

TEST(KmsOpen, NamesANodeThatIsMissingOrSomethingElse) {
    const test::TempFolder folder;
    EXPECT_TRUE(failed_with(Kms::open({folder / "card7"}), "card7: No such file or directory"));
    EXPECT_TRUE(failed_with(Kms::open({folder.write("plain", "")}), "plain is not a DRM node"));
    EXPECT_TRUE(failed_with(allocate_dma_buffer(folder / "card7", {4, 4}), "card7: No such file or directory"));
    EXPECT_TRUE(failed_with(allocate_dma_buffer(folder / "card7", {0, 4}), "0x4 pixels is empty"));
}

}  // namespace
}  // namespace kachel::kms
