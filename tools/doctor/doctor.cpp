#include "doctor.h"

#include "examination.h"
#include "proof/trials.h"
#include "rules/check.h"

namespace kachel::doctor {
namespace {

Result<Visit> examine_command(const Request& request) {
    Orders orders;
    orders.poisons = request.poisons;
    orders.takes_thumbnails = request.wants_thumbnails;
    Examination examination({request.gpu});
    KACHEL_ASSIGN(const Outcome outcome, capture({request.command, orders.to_environment()}, examination));
    Examination::Results results = std::move(examination).finish();
    return Visit{std::move(results.report), outcome, results.calls};
}

Result<Visit> examine_recording(const Request& request) {
    KACHEL_ASSIGN(const Recording recording, read_recording(request.trace));
    ReplayRequest plain;
    plain.gpu = request.gpu;
    plain.orders.takes_thumbnails = request.wants_thumbnails;
    plain.orders.hashes_pictures = request.tries_fixes || request.poisons;
    plain.keeps_edits = request.tries_fixes;
    KACHEL_ASSIGN(Replay original, replay(recording, plain));
    if (request.poisons) try_poison(recording, request.gpu, original);
    if (request.tries_fixes) try_fixes(recording, request.gpu, original);
    return Visit{std::move(original.results.report), original.outcome, original.results.calls};
}

}  // namespace

Result<Visit> examine(const Request& request) {
    return request.trace.empty() ? examine_command(request) : examine_recording(request);
}

std::vector<const Rule*> all_rules() {
    std::vector<const Rule*> rules;
    for (const CheckKind& kind : all_checks()) rules.insert(rules.end(), kind.rules.begin(), kind.rules.end());
    return rules;
}

}  // namespace kachel::doctor
