#pragma once

#include <map>
#include <unordered_map>

#include "model/pass.h"
#include "rules/phrases.h"

/// What the checks of passes share.
namespace kachel::doctor {

inline constexpr std::string_view kTileMsaa = "GL_EXT_multisampled_render_to_texture";

/// "texture 3 'sky' (RGBA8, 64x64)"
std::string describe(const Image& image);
/// "pass 'main'"
std::string describe(const Pass& pass);
/// Samples are in memory only for want of on-tile MSAA, so a program that had it might not have this finding.
std::string_view condition_of(const Image& image);

/// The same in each frame that repeats the pass.
uint64_t key_of_pass(const Pass& pass);

/// Keeps a value for each level and layer of a storage, until it is destroyed.
template <class T>
class PerImage {
public:
    using Images = std::map<std::pair<int, int>, T>;

    T& operator[](const Image& image) { return storages_[image.storage][{image.level, image.layer}]; }
    T* find(const Image& image) {
        Images* images = find(image.storage);
        if (!images) return nullptr;
        const auto found = images->find({image.level, image.layer});
        return found == images->end() ? nullptr : &found->second;
    }
    Images* find(Id storage) {
        const auto found = storages_.find(storage);
        return found == storages_.end() ? nullptr : &found->second;
    }
    void erase(Id storage) { storages_.erase(storage); }
    std::unordered_map<Id, Images>& all() { return storages_; }

private:
    std::unordered_map<Id, Images> storages_;
};

}  // namespace kachel::doctor
