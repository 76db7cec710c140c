#include "asset/gltf/json.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "asset/gltf/limits.h"
#include "base/fail.h"

namespace kachel::gltf {
namespace {

using Type = JsonTree::Type;

const char* describe(Type type) {
    constexpr std::array kNames{"null", "a boolean", "a number", "a string", "an array", "an object"};
    return kNames[size_t(type)];
}

}  // namespace

Json Json::required() const {
    if (!*this) fail("is missing");
    return *this;
}

Json Json::operator[](std::string_view key) const {
    if (!holds(Type::Object)) return absent(key);
    const JsonTree& tree = document_->tree;
    const auto key_of = [&](uint32_t member) { return tree.string(tree.values[member].key); };
    const auto first = tree.children.begin() + value().contents.first;
    const auto last = first + value().contents.size;
    const auto found =
        std::partition_point(first, last, [&](uint32_t member) { return JsonTree::precedes(key_of(member), key); });
    return found != last && key_of(*found) == key ? Json(document_, *found) : absent(key);
}

Json::Children Json::elements() const {
    return children(Type::Array);
}

Json::Children Json::members() const {
    return children(Type::Object);
}

Json Json::element_of(Json array) const {
    if (!*this) return *this;
    const uint32_t position = integer(UINT32_MAX);
    const Children candidates = array.elements();
    if (position < candidates.size()) return candidates[position];
    if (!failed()) {
        fail("is {}, but {} has {} element{}", position, array.place(), candidates.size(),
             candidates.size() == 1 ? "" : "s");
    }
    return absent("?");
}

std::string_view Json::key() const {
    return document_->tree.string(value().key);
}

bool Json::boolean(bool fallback) const {
    return holds(Type::Boolean) ? value().number != 0 : fallback;
}

std::string_view Json::string(std::string_view fallback) const {
    return holds(Type::String) ? document_->tree.string(value().contents) : fallback;
}

float Json::number(float fallback) const {
    if (!holds(Type::Number)) return fallback;
    // Written with few digits, the largest float reads as a little more than itself.
    constexpr double kLargest = std::numeric_limits<float>::max();
    if (std::abs(value().number) <= kLargest * 1.0001) return float(std::clamp(value().number, -kLargest, kLargest));
    fail("is {}, which is not finite as a 32-bit float", value().number);
    return fallback;
}

uint32_t Json::integer(uint32_t fallback, uint32_t min, uint32_t max) const {
    if (!holds(Type::Number)) return fallback;
    const double given = value().number;
    if (given >= min && given <= max && double(uint32_t(given)) == given) return uint32_t(given);
    fail("is {}, but must be a whole number from {} to {}", given, min, max);
    return fallback;
}

void Json::read_numbers(Span<float> values) const {
    if (!holds(Type::Array)) return;
    const Children numbers = elements();
    if (numbers.size() != values.size()) return fail("has {} elements, but needs {}", numbers.size(), values.size());
    for (size_t i = 0; i < values.size(); ++i) values[i] = numbers[i].number(values[i]);
}

std::string Json::place() const {
    const std::string path = document_->tree.path(value_);
    if (*this) return path.empty() ? "the top level" : path;
    return fmt::format("{}{}{}", path, path.empty() ? "" : ".", missing_key_);
}

void Json::record(const Error& failure) const {
    if (!failed()) document_->error = failure;
}

void Json::warn(std::string_view message) const {
    std::vector<std::string>& warnings = document_->warnings;
    if (warnings.size() < kMaxWarnings) {
        warnings.push_back(fmt::format("{}: {}", place(), message));
    } else if (warnings.size() == kMaxWarnings) {
        warnings.emplace_back("further warnings are left out");
    }
}

bool Json::holds(Type type) const {
    if (!*this) return false;
    if (value().type == type) return true;
    fail("is {}, but must be {}", describe(value().type), describe(type));
    return false;
}

Json::Children Json::children(Type type) const {
    if (!holds(type)) return {document_, {}};
    return {document_, {document_->tree.children.data() + value().contents.first, value().contents.size}};
}

Error Json::locate(std::string_view message) const {
    return invalid("{}: {}", place(), message);
}

}  // namespace kachel::gltf
