#pragma once

#include <map>
#include <string>
#include <string_view>

#include "platform/kms/node.h"

namespace kachel::kms {

/// The properties of a connector, CRTC or plane, with the values that they had when they were read.
class Properties {
public:
    Properties(const Node& card, uint32_t object);

    /// Both are 0 for a property that the object lacks.
    uint32_t id(std::string_view name) const { return find(name).id; }
    uint64_t value(std::string_view name) const { return find(name).value; }

private:
    struct Property {
        uint32_t id = 0;
        uint64_t value = 0;
    };

    Property find(std::string_view name) const;

    std::map<std::string, Property, std::less<>> by_name_;
};

}  // namespace kachel::kms
