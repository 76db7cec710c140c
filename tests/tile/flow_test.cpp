#include "tile/page/flow.h"

#include <gtest/gtest.h>

namespace kachel::test {
namespace {

using namespace tile;

HardwarePass pass_to(uint64_t target, const std::vector<uint64_t>& inputs = {}) {
    HardwarePass pass{"", {10, 10}, 100, 1, {{0, Format::RGBA8, false, true, false, false, false, false, {target}}}};
    for (const uint64_t input : inputs) pass.inputs.push_back({{input}, 400});
    return pass;
}

TEST(Flow, ALineJoinsAStoreToItsLastReader) {
    const std::vector<HardwarePass> passes{pass_to(1), pass_to(2), pass_to(3, {9, 1}), pass_to(1)};
    const Flow flow = lay_out_flow(passes);
    EXPECT_EQ(flow.passes[2].rows[1].lane, flow.passes[0].rows[0].lane);
    EXPECT_EQ(flow.passes[0].lifelines.at(0).first_row, 0U);
    EXPECT_FALSE(flow.passes[1].lifelines.at(0).first_row || flow.passes[1].lifelines.at(0).last_row);
    EXPECT_EQ(flow.passes[2].lifelines.at(0).last_row, 1U);
    EXPECT_TRUE(flow.passes[3].lifelines.empty()) << "its store replaces the contents";
}

TEST(Flow, LanesAreReusedButNeverShared) {
    std::vector<HardwarePass> chain, fan;
    std::vector<uint64_t> all;
    for (uint64_t target = 1; target <= 30; ++target) {
        chain.push_back(pass_to(target + 1, {target}));
        fan.push_back(pass_to(all.emplace_back(target)));
    }
    fan.push_back(pass_to(99, all));
    EXPECT_EQ(lay_out_flow(chain).lanes, 5U);
    EXPECT_EQ(lay_out_flow(fan).lanes, 30U);
}

}  // namespace
}  // namespace kachel::test
