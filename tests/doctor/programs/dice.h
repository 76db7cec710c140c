#pragma once

#include <initializer_list>
#include <random>

namespace patient {

/// The same numbers from any standard library.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    int below(int limit) { return int(engine_() % unsigned(limit)); }
    bool percent(int chance) { return below(100) < chance; }
    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[below(int(choices.size()))];
    }
    template <class Container>
    auto& pick(Container& choices) {
        return choices[below(int(std::size(choices)))];
    }

private:
    std::mt19937 engine_;
};

}  // namespace patient
