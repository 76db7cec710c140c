#include "layer/interventions.h"

#include "layer/interventions/edits.h"
#include "layer/interventions/photographer.h"
#include "layer/interventions/picture_hashes.h"
#include "layer/interventions/poison.h"
#include "layer/interventions/stand_ins.h"
#include "layer/per_process.h"
#include "stream/replay_marker.h"

namespace kachel::doctor::layer {
namespace {

struct Interventions {
    Orders orders = Orders::from_environment();
    Edits edits{orders.edits_file};
    PictureHashes hashes{!edits.is_empty()};
    Photographer photographer;
    uint64_t replayed_number = 0;  ///< eglretrace runs one thread at a time.
};

PerProcess<Interventions> interventions;

bool is_invalidate(Call call) {
    return call == Call::glInvalidateFramebuffer || call == Call::glInvalidateSubFramebuffer ||
           call == Call::glDiscardFramebufferEXT;
}

void follow_replay(Call call, const uint64_t* arguments) {
    if (call == Call::glDebugMessageInsert && is_replay_marker(arguments)) {
        const auto* text = reinterpret_cast<const char*>(arguments[5]);  // NOLINT(performance-no-int-to-ptr)
        interventions->replayed_number = parse_replay_marker({text, size_t(arguments[4])}).number;
    }
    if (call == Call::eglChooseConfig && interventions->orders.surface_format) {
        choose_recorded_config(arguments, *interventions->orders.surface_format);
    }
    stand_in_for_tile_samples(call, arguments);
}

}  // namespace

bool wants_interventions() {
    const Orders& orders = interventions->orders;
    return orders.poisons || orders.takes_thumbnails || orders.is_replay;
}

void before_call(Call call, const uint64_t* arguments, uint64_t ordinal) {
    if (interventions->orders.takes_thumbnails) interventions->photographer.before_call(call, arguments);
    if (interventions->orders.hashes_pictures && is_swap(call)) interventions->hashes.before_swap(ordinal);
    if (interventions->orders.hashes_pictures && (call == Call::glReadPixels || call == Call::glReadnPixels)) {
        interventions->hashes.before_read_back(arguments, ordinal);
    }
    interventions->edits.insert_before(interventions->replayed_number, call);
}

void after_call(Call call, const uint64_t* arguments, uint64_t ordinal, uint16_t error) {
    if (interventions->orders.is_replay) follow_replay(call, arguments);
    if (error != GL_NO_ERROR) return;
    if (interventions->orders.takes_thumbnails) interventions->photographer.after_call(call, arguments, ordinal);
    if (interventions->orders.poisons && is_invalidate(call)) poison_invalidated(call, arguments);
    interventions->edits.insert_after(interventions->replayed_number, call);
}

}  // namespace kachel::doctor::layer
