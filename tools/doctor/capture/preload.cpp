#include "capture/preload.h"

#include <filesystem>
#include <map>

#include <fcntl.h>

#include "stream/mailbox.h"

namespace kachel::doctor {
namespace {

using Variables = std::map<std::string, std::string>;

/// Returns its name for `LD_PRELOAD`.
Result<std::string> open_layer(Descriptor& layer) {
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
    std::string path;
    for (const char* relative : {KACHEL_BUILT_LAYER, KACHEL_INSTALLED_LAYER}) {
        path = (folder / relative).lexically_normal();
        layer = Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
        if (!layer) continue;
        // The loader splits the list at these or expands them, and knows no way to quote.
        if (path.find_first_of(" :$") == std::string::npos) return path;
        return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(layer.get());
    }
    return Error{ErrorCode::Io, "the doctor's capture layer is missing: cannot read '" + path + "'"};
}

Variables own_variables() {
    Variables variables;
    for (char** entry = environ; *entry; ++entry) {
        const std::string_view text = *entry;
        const size_t equals = text.find('=');
        if (equals != std::string_view::npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    return variables;
}

void prepend(std::string& list, const std::string& item) {
    list = list.empty() ? item : item + ':' + list;
}

}  // namespace

Result<Preload> Preload::prepare(const Launch& launch, const std::string& mailbox) {
    Preload preload;
    KACHEL_ASSIGN(const std::string layer, open_layer(preload.layer));
    Variables variables = own_variables();
    for (const auto& [name, value] : launch.environment) variables[name] = value;
    variables[kMailboxVariable] = mailbox;
    prepend(variables["LD_PRELOAD"], layer);
    // AddressSanitizer would refuse to come second, though the layer replaces nothing of its.
    prepend(variables["ASAN_OPTIONS"], "verify_asan_link_order=0");
    for (const auto& [name, value] : variables) preload.environment.emplace_back(name).append("=").append(value);
    return preload;
}

}  // namespace kachel::doctor
