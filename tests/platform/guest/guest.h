#pragma once

#include <functional>
#include <string>

#include <gtest/gtest.h>

#include "kachel/asset/image.h"
#include "kachel/platform/kms.h"
#include "platform/kms/node.h"

/// For tests that run inside scripts/kms-vm, which has two cards of two heads each.
namespace kachel::test {

inline constexpr const char* kCard = "/dev/dri/card0";
inline constexpr const char* kConnectors[] = {"Virtual-1", "Virtual-2"};

/// Starts with both heads plugged in. It refuses to run outside the guest, where it would take over real screens.
class GuestTest : public testing::Test {
protected:
    void SetUp() override;
};

/// Plugs a head of the first card in or out, and has the kernel announce it.
void plug(int head, bool connected);

/// Takes a screenshot, and leaves the picture that the host is to find in it, to within `levels` of 255.
void expect_on_screen(int head, const Image& expected, int levels = 0);

/// Waits for another thread. False if it takes so long that it will never happen.
bool eventually(const std::function<bool()>& condition);

/// A descriptor of the card's that is not its master.
kms::Node open_bystander();

/// Gives the CPU a buffer's memory for the length of the call.
void with_memory(const DmaBuffer& buffer, const std::function<void(uint8_t*)>& use);

}  // namespace kachel::test
