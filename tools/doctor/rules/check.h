#pragma once

#include "model/pass.h"
#include "rules/ledger.h"

namespace kachel::doctor {

/// Looks for a few related mistakes. It gets each event after the driver's model has, and so after the passes that the
/// event submitted.
class Check : public Observer, public PassObserver {
public:
    Check(Ledger& ledger, const GpuProfile& profile) : ledger_(ledger), profile_(profile) {}

    void on_pass(const Pass& /*pass*/) override {}

protected:
    Ledger& ledger() const { return ledger_; }
    const GpuProfile& profile() const { return profile_; }

private:
    Ledger& ledger_;
    const GpuProfile& profile_;
};

/// A check and its rules, as its source file offers them.
struct CheckKind {
    template <class T>
    static CheckKind of(std::vector<const Rule*> rules) {
        const auto make = [](Ledger& ledger, const GpuProfile& profile) -> std::unique_ptr<Check> {
            return std::make_unique<T>(ledger, profile);
        };
        return {make, std::move(rules)};
    }

    std::unique_ptr<Check> (*make)(Ledger&, const GpuProfile&);
    std::vector<const Rule*> rules;
};

std::vector<CheckKind> all_checks();

}  // namespace kachel::doctor
