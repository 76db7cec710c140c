#pragma once

#include "state/glsl_value.h"

namespace kachel::doctor::glsl {

/// A shader's declarations and functions, found from its brackets and semicolons alone.
class Outline {
public:
    /// One statement outside the functions.
    struct Declaration {
        Tokens tokens;
        Tokens members;         ///< Of a block.
        std::string_view type;  ///< Empty for a block.
        std::string_view name;  ///< The last that it declares. Empty for a block with no instance name.

        /// Whether it has the qualifier itself, rather than in a parameter or a member.
        bool is_qualified(std::string_view qualifier) const;
    };
    /// A run of code that `main` may reach.
    struct Reached {
        Tokens tokens;
        bool is_certain;  ///< It is compiled in, as far as its tokens are certain.
    };

    /// The tokens must outlive it.
    explicit Outline(Tokens shader);

    /// False if its brackets do not match, or it has not exactly one `main`. Then it says nothing else.
    bool is_valid() const { return is_valid_; }
    const std::vector<Declaration>& declarations() const { return declarations_; }
    const std::vector<Reached>& reached() const { return reached_; }
    const Values& constants() const { return constants_; }

    /// Follows the straight-line code of `main`, and returns what is known of each variable at its end.
    Values run_main(const Values& inputs) const;

private:
    void declare(Tokens statement);
    void reach_from_main();
    static void assign(Tokens statement, Values& values);

    std::vector<Declaration> declarations_;
    std::unordered_map<std::string_view, std::vector<Tokens>> functions_;  ///< The body of each overload.
    Values constants_;
    std::vector<Reached> reached_;
    bool is_valid_ = false;
};

}  // namespace kachel::doctor::glsl
