#include "stream/orders.h"

#include <cstdlib>

#include "stream/api.h"

namespace kachel::doctor {
namespace {

constexpr std::pair<const char*, bool Orders::*> kSwitches[] = {
    {"KACHEL_DOCTOR_POISON", &Orders::poisons},
    {"KACHEL_DOCTOR_THUMBNAILS", &Orders::takes_thumbnails},
    {"KACHEL_DOCTOR_HASHES", &Orders::hashes_pictures},
    {"KACHEL_DOCTOR_REPLAY", &Orders::is_replay},
};
constexpr const char* kSurfaceFormat = "KACHEL_DOCTOR_SURFACE_FORMAT";
constexpr const char* kEditsFile = "KACHEL_DOCTOR_EDITS";

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

}  // namespace

const std::array<int, SurfaceFormat::Count> SurfaceFormat::kConfigAttributes = {
    EGL_RED_SIZE, EGL_GREEN_SIZE, EGL_BLUE_SIZE, EGL_ALPHA_SIZE, EGL_DEPTH_SIZE, EGL_STENCIL_SIZE, EGL_SAMPLES};

std::vector<std::pair<std::string, std::string>> Orders::to_environment() const {
    std::string format;
    if (surface_format) {
        for (const int value : surface_format->values) format += std::to_string(value) + ' ';
    }
    // Every variable is set, so that none is inherited.
    std::vector<std::pair<std::string, std::string>> environment{{kSurfaceFormat, format}, {kEditsFile, edits_file}};
    for (const auto& [name, member] : kSwitches) environment.emplace_back(name, this->*member ? "1" : "");
    return environment;
}

Orders Orders::from_environment() {
    Orders orders;
    for (const auto& [name, member] : kSwitches) orders.*member = !variable(name).empty();
    orders.edits_file = variable(kEditsFile);
    if (std::string format = variable(kSurfaceFormat); !format.empty()) {
        char* next = format.data();
        for (int& value : orders.surface_format.emplace().values) value = int(std::strtol(next, &next, 10));
    }
    return orders;
}

}  // namespace kachel::doctor
