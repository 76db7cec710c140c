#include "layer/interventions/edits.h"

#include <algorithm>
#include <cstdio>

#include "layer/interventions/poison.h"

namespace kachel::doctor::layer {
namespace {

void invalidate(BorrowedContext& context, Aspects aspects) {
    const GLuint framebuffer = framebuffer_bound_to(GL_FRAMEBUFFER);
    std::vector<GLenum> points;
    for (const int slot : SlotsOf(aspects)) points.push_back(attachment_point(framebuffer, slot));
    if (context.version() >= 30) {
        KACHEL_MAKE_WITH(context, as_bytes(points), glInvalidateFramebuffer, GL_FRAMEBUFFER, points.size(),
                         points.data());
    } else if (context.has_extension("GL_EXT_discard_framebuffer")) {
        KACHEL_MAKE_WITH(context, as_bytes(points), glDiscardFramebufferEXT, GL_FRAMEBUFFER, points.size(),
                         points.data());
    }
}

void make_calls(const PlacedEdit& edit, size_t index) {
    BorrowedContext context;
    context.record_as(index);
    if (edit.kind == Edit::Kind::ClearBefore) {
        clear_to_poison(context, edit.aspects);
    } else {
        invalidate(context, edit.aspects);
    }
}

}  // namespace

Edits::Edits(const std::string& file) {
    std::FILE* stream = file.empty() ? nullptr : std::fopen(file.c_str(), "rbe");
    if (!stream) return;
    for (PlacedEdit edit{}; std::fread(&edit, sizeof edit, 1, stream) == 1;) edits_.push_back(edit);
    std::fclose(stream);
}

void Edits::insert(uint64_t number, Call call, bool is_before) const {
    const auto is_earlier = [number](const PlacedEdit& edit) { return edit.number < number; };
    for (auto edit = std::partition_point(edits_.begin(), edits_.end(), is_earlier);
         edit != edits_.end() && edit->number == number; ++edit) {
        if (edit->call != call || (edit->kind == Edit::Kind::ClearBefore) != is_before) continue;
        if (!can_poison(GL_FRAMEBUFFER)) continue;
        make_calls(*edit, edit - edits_.begin());
        poison(GL_FRAMEBUFFER, edit->aspects);
    }
}

}  // namespace kachel::doctor::layer
