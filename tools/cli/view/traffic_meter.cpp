#include "view/traffic_meter.h"

#include <algorithm>

#include <fmt/core.h>

namespace kachel::cli {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kInterval{500};
constexpr double kMegabyte = 1e6;

}  // namespace

void TrafficMeter::count(const FrameTraffic& frame) {
    if (!since_) since_ = Clock::now();
    last_bytes_ = frame.bytes.total();
    last_passes_ = frame.passes.size();
    bytes_ += last_bytes_;
    ++frames_;
}

Timeout TrafficMeter::time_to_next_line() const {
    if (!since_) return {};
    return std::max(std::chrono::ceil<milliseconds>(*since_ + kInterval - Clock::now()), milliseconds(0));
}

std::optional<std::string> TrafficMeter::take_line() {
    const Clock::time_point now = Clock::now();
    if (!since_ || now < *since_ + kInterval) return {};
    const double seconds = std::chrono::duration<double>(now - *since_).count();
    const std::string rate = frames_ == 0 ? "idle"
                                          : fmt::format("{:.0f} frames/s, {:.0f} MB/s", frames_ / seconds,
                                                        double(bytes_) / kMegabyte / seconds);
    since_ = frames_ == 0 ? std::nullopt : std::optional(now);
    frames_ = 0;
    bytes_ = 0;
    return fmt::format("{:.2f} MB a frame in {} pass{}, {}", double(last_bytes_) / kMegabyte, last_passes_,
                       last_passes_ == 1 ? "" : "es", rate);
}

}  // namespace kachel::cli
