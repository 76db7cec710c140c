#include "doctor.h"

#include "examination.h"
#include "rules/check.h"

namespace kachel::doctor {

Result<Visit> examine(const Request& request) {
    Examination examination({request.gpu});
    KACHEL_ASSIGN(const Outcome outcome, capture({request.command}, examination));
    Examination::Results results = std::move(examination).finish();
    return Visit{std::move(results.report), outcome, results.calls};
}

std::vector<const Rule*> all_rules() {
    std::vector<const Rule*> rules;
    for (const CheckKind& kind : all_checks()) rules.insert(rules.end(), kind.rules.begin(), kind.rules.end());
    return rules;
}

}  // namespace kachel::doctor
