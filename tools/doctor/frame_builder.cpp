#include "frame_builder.h"

#include <utility>

namespace kachel::doctor {
namespace {

constexpr size_t kMaxThumbnails = 1 << 10;

}  // namespace

void FrameBuilder::add(Pass& pass) {
    const bool is_listed = frame_.passes.size() < kMaxListedPasses;
    for (const int slot : SlotsOf(pass.images())) {
        const Image& image = pass.target->images[slot];
        const uint64_t key = key_of(image.identity, image.level, image.layer);
        pass.uses[slot].id = key_of(key, is_listed ? uses_of_image_[key]++ : kMaxListedPasses);
    }
    HardwarePass priced = price_pass(pass.use(), profile_);
    pass.pixels = priced.area;
    frame_.bytes += priced.bytes;
    if (!is_listed) return;
    frame_.passes.push_back(std::move(priced));
    last_ordinals_.push_back(pass.last.ordinal);
}

void FrameBuilder::add_thumbnail(const Record& note) {
    const Size size{note.i32(thumbnail_note::Width), note.i32(thumbnail_note::Height)};
    const Bytes pixels = note.payload<unsigned char>();
    if (size.empty() || pixels.size() != size.area() * 4 || thumbnails_.size() == kMaxThumbnails) return;
    thumbnails_[note.word(thumbnail_note::Ordinal)] =
        std::make_shared<const Thumbnail>(Thumbnail{size, {pixels.begin(), pixels.end()}});
}

FrameTraffic FrameBuilder::finish_frame() {
    for (size_t index = 0; index < frame_.passes.size() && !thumbnails_.empty(); ++index) {
        const auto found = thumbnails_.find(last_ordinals_[index]);
        if (found != thumbnails_.end()) frame_.passes[index].thumbnail = found->second;
    }
    last_ordinals_.clear();
    thumbnails_.clear();
    uses_of_image_.clear();
    return std::exchange(frame_, {});
}

}  // namespace kachel::doctor
