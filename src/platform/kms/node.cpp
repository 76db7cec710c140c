#include "platform/kms/node.h"

#include <algorithm>
#include <filesystem>

#include <fcntl.h>
#include <sys/stat.h>

#include "base/fail.h"

namespace kachel::kms {

Result<Node> Node::open(const std::shared_ptr<const Libraries>& libraries, const std::string& path) {
    Descriptor descriptor(::open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOCTTY));
    if (!descriptor) {
        const int number = errno;
        return fail(ErrorCode::NoDriver, "cannot open {}: {}{}", path, errno_text(number),
                    number == EACCES ? "; join the group that owns it, usually video or render" : "");
    }
    struct stat file {};
    drm_version version{};
    if (fstat(descriptor.get(), &file) != 0 || libraries->drm.Ioctl(descriptor.get(), DRM_IOCTL_VERSION, &version) != 0)
        return invalid("{} is not a DRM node", path);
    return Node{libraries, path, std::move(descriptor), file.st_rdev};
}

bool Node::has_capability(uint64_t capability) const {
    uint64_t value = 0;
    return drm().GetCap(fd(), capability, &value) == 0 && value != 0;
}

void Node::close_handle(uint32_t handle) const {
    drm_gem_close request{handle};
    drm().Ioctl(fd(), DRM_IOCTL_GEM_CLOSE, &request);
}

std::vector<std::string> list_nodes(std::string_view prefix) {
    std::vector<std::string> paths;
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/dev/dri", error), end; entry != end; entry.increment(error)) {
        if (entry->path().filename().string().rfind(prefix, 0) == 0) paths.push_back(entry->path());
    }
    std::sort(paths.begin(), paths.end(), [](const std::string& a, const std::string& b) {
        return a.size() != b.size() ? a.size() < b.size() : a < b;
    });
    return paths;
}

}  // namespace kachel::kms
