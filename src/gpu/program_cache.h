#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace kachel {

struct ProgramBinary {
    uint32_t format = 0;
    std::vector<unsigned char> bytes;
};

/// Linked programs on disk, one file each, which any number of processes may share. Drivers trust a binary and may
/// crash on a bad one, so nothing is returned that is not byte for byte what was stored for this driver and source.
/// Any failure is only a miss.
class ProgramCache {
public:
    static constexpr uint64_t kDefaultLimit = 32 << 20;

    /// `KACHEL_CACHE_DIR`, else "kachel" in the user's cache folder. Empty if there is neither.
    static std::string default_folder();

    ProgramCache(std::string folder, std::string driver, uint64_t limit = kDefaultLimit)
        : folder_(std::move(folder)), driver_(std::move(driver)), limit_(limit) {}

    std::optional<ProgramBinary> load(const std::string& source) const;
    /// Removes the files that were used longest ago, until the folder is within its limit.
    void store(const std::string& source, const ProgramBinary& binary) const;

private:
    std::string key_for(const std::string& source) const { return driver_ + '\n' + source; }
    std::string path_for(const std::string& key) const;
    void evict() const;

    std::string folder_;
    std::string driver_;
    uint64_t limit_;
};

}  // namespace kachel
