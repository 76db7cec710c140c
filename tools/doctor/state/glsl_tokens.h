#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace kachel::doctor::glsl {

struct Token {
    std::string_view text;
    /// False if whether it is compiled depends on the driver, as under `#ifdef GL_OES_texture_3D`.
    bool is_certain = true;

    bool operator==(std::string_view other) const { return text == other; }
    bool operator!=(std::string_view other) const { return text != other; }
    bool is_name() const { return text[0] == '_' || unsigned((text[0] | 0x20) - 'a') < 26; }
    bool is_assignment() const;
};

/// A run of tokens.
struct Tokens {
    const Token* first = nullptr;
    const Token* last = nullptr;  ///< One past.

    const Token* begin() const { return first; }
    const Token* end() const { return last; }
    bool empty() const { return first >= last; }
    bool has(std::string_view text) const;
    /// The token after the one at `at`, or after its partner if it opens a bracket.
    const Token* skip(const Token* at) const;
};

/// A shader after the preprocessor, less its precision qualifiers.
class Preprocessed {
public:
    explicit Preprocessed(std::string_view source);
    Preprocessed(const Preprocessed&) = delete;
    Preprocessed& operator=(const Preprocessed&) = delete;

    Tokens tokens() const { return {tokens_.data(), tokens_.data() + tokens_.size()}; }
    /// False if its macros grow without bound, or its conditionals do not close.
    bool is_complete() const { return is_complete_; }

private:
    std::deque<std::string> texts_;  ///< What the tokens point into.
    std::vector<Token> tokens_;
    bool is_complete_ = false;
};

}  // namespace kachel::doctor::glsl
