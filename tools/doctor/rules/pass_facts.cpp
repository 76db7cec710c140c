#include "rules/pass_facts.h"

#include <fmt/core.h>

namespace kachel::doctor {

std::string describe(const Image& image) {
    return fmt::format("{} ({}, {}{})", *image.name, image.format->name, text_of(image.size),
                       image.samples > 1 ? fmt::format(", {} samples", image.samples) : "");
}

std::string describe(const Pass& pass) {
    return fmt::format("pass '{}'", pass.name);
}

std::string_view condition_of(const Image& image) {
    return image.samples > 1 && image.kind != Object::Kind::Surface ? kTileMsaa : "";
}

uint64_t key_of_pass(const Pass& pass) {
    uint64_t key = 0;
    for (const int slot : SlotsOf(pass.images())) key = key_of(key, pass.uses[slot].id);
    return key;
}

}  // namespace kachel::doctor
