#include <gtest/gtest.h>

#include "kachel/tile/report.h"

namespace kachel::test {
namespace {

FrameTraffic frame_storing(uint64_t bytes, size_t passes = 1) {
    return {std::vector<HardwarePass>(passes), {0, bytes}};
}

std::vector<uint64_t> numbers_with_thumbnails(const FrameLog& log) {
    std::vector<uint64_t> numbers;
    for (const FrameTraffic& frame : log.kept()) {
        if (frame.passes[0].thumbnail) numbers.push_back(frame.number);
    }
    return numbers;
}

TEST(FrameLog, KeepsTheFirstAndLastFrames) {
    FrameLog log;
    for (uint64_t number = 0; number < 2000; ++number) log.add(frame_storing(number));
    EXPECT_EQ(log.count(), 2000U);
    ASSERT_EQ(log.kept().size(), 512U);
    for (uint64_t index = 0; index < 512; ++index) {
        EXPECT_EQ(log.kept()[index].number, index < 256 ? index : 2000 - 512 + index);
        EXPECT_EQ(log.kept()[index].bytes.store, log.kept()[index].number);
    }
}

TEST(FrameLog, KeepsFewerFramesOfManyPassesButAlwaysTheLast) {
    FrameLog log;
    for (int number = 0; number < 30; ++number) log.add(frame_storing(1, 3000));
    EXPECT_EQ(log.kept().size(), 5U);
    log.add(frame_storing(1, 20'000));
    EXPECT_EQ(log.kept().size(), 4U);
    EXPECT_EQ(log.kept().back().number, 30U);
}

TEST(FrameLog, KeepsOnlyTheLastThumbnailsHoweverOld) {
    FrameLog log;
    for (int number = 0; number < 2000; ++number) {
        FrameTraffic frame = frame_storing(1);
        if (number == 5 || number == 300 || number == 900) frame.passes[0].thumbnail = std::make_shared<Thumbnail>();
        log.add(frame);
    }
    EXPECT_EQ(numbers_with_thumbnails(log), std::vector<uint64_t>{900});
    EXPECT_EQ(log.kept().size(), 513U);
}

TEST(FrameLog, TheMeanIsOfSteadyFramesIfThereAreAny) {
    FrameLog log;
    EXPECT_EQ(log.steady_mean().total(), 0U);
    log.add(frame_storing(1000));
    log.add(frame_storing(3000));
    log.mark_all_as_startup();
    EXPECT_EQ(log.steady_mean().store, 2000U);
    for (int number = 0; number < 1000; ++number) log.add(frame_storing(number < 500 ? 10 : 30));
    EXPECT_EQ(log.steady_mean().store, 20U);
    EXPECT_EQ(log.startup_total().store, 4000U);
    EXPECT_EQ(log.steady_count(), 1000U);
    EXPECT_TRUE(log.kept()[1].is_startup && !log.kept()[2].is_startup);
    EXPECT_EQ(log.timeline()[0].startup_frames, 2U);
}

TEST(FrameLog, TheTimelineMergesAndLosesNothing) {
    FrameLog log;
    for (uint64_t number = 0; number < 5001; ++number) log.add(frame_storing(number == 1234 ? 999 : 1));
    ASSERT_EQ(log.timeline().size(), 313U);
    for (size_t index = 0; index < 313; ++index) {
        const FrameLog::Period& period = log.timeline()[index];
        const bool has_spike = index == 1234 / 16;
        EXPECT_EQ(period.frames, index < 312 ? 16U : 9U);
        EXPECT_EQ(period.bytes.store, period.frames + (has_spike ? 998 : 0));
        EXPECT_EQ(period.peak_bytes, has_spike ? 999U : 1U);
    }
}

}  // namespace
}  // namespace kachel::test
