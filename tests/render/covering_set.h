#pragma once

#include <array>
#include <random>
#include <set>
#include <vector>

namespace kachel::test {

/// A value for each option.
using Choice = std::vector<int>;

/// Calls `visit(a, b, c)` for every three options.
template <class Visit>
void for_each_triple(size_t options, Visit visit) {
    for (size_t a = 0; a < options; ++a) {
        for (size_t b = a + 1; b < options; ++b) {
            for (size_t c = b + 1; c < options; ++c) visit(a, b, c);
        }
    }
}

/// `counts` is the number of values of each option.
inline std::vector<Choice> every_choice(const std::vector<int>& counts) {
    std::vector<Choice> choices{{}};
    for (const int count : counts) {
        std::vector<Choice> longer;
        for (const Choice& choice : choices) {
            for (int value = 0; value < count; ++value) longer.emplace_back(choice).push_back(value);
        }
        choices = std::move(longer);
    }
    return choices;
}

/// Few choices that between them hold every combination of any three options' values. Each starts from a combination
/// that is still missing, and is the best of several ways to fill in the other options at random.
inline std::vector<Choice> covering_set(const std::vector<int>& counts) {
    constexpr int kAttempts = 20;
    struct Triple {
        size_t a, b, c;
        std::vector<char> seen;
    };
    std::vector<Triple> triples;
    for_each_triple(counts.size(), [&](size_t a, size_t b, size_t c) {
        triples.push_back({a, b, c, std::vector<char>(counts[a] * counts[b] * counts[c])});
    });
    const auto seen = [&](Triple& t, const Choice& choice) -> char& {
        return t.seen[(choice[t.a] * counts[t.b] + choice[t.b]) * counts[t.c] + choice[t.c]];
    };

    std::mt19937 random(1);
    std::vector<Choice> choices;
    for (const Triple& lacking : triples) {
        for (int combination = 0; combination < int(lacking.seen.size()); ++combination) {
            if (lacking.seen[combination]) continue;
            std::pair<int, Choice> best;
            for (int attempt = 0; attempt < kAttempts; ++attempt) {
                Choice choice;
                for (const int count : counts) choice.push_back(int(random() % count));
                choice[lacking.a] = combination / counts[lacking.c] / counts[lacking.b];
                choice[lacking.b] = combination / counts[lacking.c] % counts[lacking.b];
                choice[lacking.c] = combination % counts[lacking.c];
                int gain = 0;
                for (Triple& triple : triples) gain += !seen(triple, choice);
                if (gain > best.first) best = {gain, choice};
            }
            for (Triple& triple : triples) seen(triple, best.second) = 1;
            choices.push_back(best.second);
        }
    }
    return choices;
}

inline bool covers_every_triple(const std::vector<Choice>& choices, const std::vector<int>& counts) {
    bool covers = true;
    for_each_triple(counts.size(), [&](size_t a, size_t b, size_t c) {
        std::set<std::array<int, 3>> found;
        for (const Choice& choice : choices) found.insert({choice[a], choice[b], choice[c]});
        covers = covers && int(found.size()) == counts[a] * counts[b] * counts[c];
    });
    return covers;
}

}  // namespace kachel::test
