#include "state/glsl_tokens.h"

#include <algorithm>
#include <unordered_map>

#include "state/glsl_value.h"

namespace kachel::doctor::glsl {
namespace {

using List = std::vector<Token>;

constexpr int kMaxMacroDepth = 64;
/// Macros may grow a source to this many tokens for each of its bytes, which keeps the time linear.
constexpr size_t kTokensPerByte = 32;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word(char c) {
    return is_digit(c) || Token{{&c, 1}}.is_name();
}

std::string join_continued_lines(std::string_view source) {
    std::string text;
    for (size_t i = 0; i < source.size(); ++i) {
        if (source.substr(i, 3) == "\\\r\n") {
            i += 2;
        } else if (source.substr(i, 2) == "\\\n") {
            ++i;
        } else {
            text += source[i] == '\r' ? '\n' : source[i];
        }
    }
    return text;
}

size_t token_length(std::string_view text) {
    const bool is_number = is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]));
    if (is_number || is_word(text[0])) {
        const bool is_decimal = is_number && text.substr(1, 1) != "x" && text.substr(1, 1) != "X";
        size_t length = 1;
        for (; length < text.size(); ++length) {
            const char c = text[length];
            const bool signs_exponent = (c == '+' || c == '-') && (text[length - 1] | 0x20) == 'e';
            if (!is_word(c) && !(is_decimal && (c == '.' || signs_exponent))) break;
        }
        return length;
    }
    const auto is_among = [&](std::string_view all) { return all.find(text[0]) != std::string_view::npos; };
    if (text.size() > 1 && text[1] == text[0] && is_among("<>&|^+-#")) {
        return is_among("<>") && text.substr(2, 1) == "=" ? 3 : 2;
    }
    return text.substr(1, 1) == "=" && is_among("<>&|^+-*/%=!") ? 2 : 1;
}

/// Takes the next line from `text`.
void read_line(std::string_view& text, List& line) {
    line.clear();
    while (!text.empty() && text[0] != '\n') {
        size_t length = 1;
        if (text.substr(0, 2) == "//") {
            length = std::min(text.find('\n'), text.size());
        } else if (text.substr(0, 2) == "/*") {
            length = std::min(text.find("*/", 2), text.size() - 2) + 2;
        } else if (text[0] > ' ') {
            length = token_length(text);
            line.push_back({text.substr(0, length)});
        }
        text.remove_prefix(length);
    }
    if (!text.empty()) text.remove_prefix(1);
}

Tokens all_of(const List& list, size_t from = 0) {
    return {list.data() + std::min(from, list.size()), list.data() + list.size()};
}

class Preprocessor {
public:
    Preprocessor(std::deque<std::string>& texts, size_t budget) : texts_(texts), budget_(budget) {
        macros_["GL_ES"].body = macros_["GL_FRAGMENT_PRECISION_HIGH"].body = {{"1"}};
        macros_["__VERSION__"].body = {{"100"}};
    }

    bool run(std::string_view text, List& out) {
        List line, code;
        while (!text.empty()) {
            read_line(text, line);
            if (!line.empty() && line[0] == "#") {
                // Code is gathered up to a directive, since a macro's arguments may span lines.
                expand(all_of(code), is_live() == Yes, 0, out);
                code.clear();
                if (line.size() > 1) obey(line[1], all_of(line, 2));
            } else if (is_live() != No) {
                code.insert(code.end(), line.begin(), line.end());
            }
        }
        expand(all_of(code), true, 0, out);
        return budget_ > 0 && branches_.empty();
    }

private:
    /// Ordered so that "and" is the lesser and "or" the greater.
    enum Truth { No, Maybe, Yes };
    struct Macro {
        Truth exists = Yes;
        bool takes_arguments = false;
        bool is_expanding = false;
        std::unordered_map<std::string_view, size_t> parameters;
        List body;  ///< If it is only maybe defined, every body that it may have.
    };
    struct Branch {
        Truth outer, live, taken;
    };

    static Truth opposite(Truth truth) { return Truth(Yes - truth); }
    Truth is_live() const { return branches_.empty() ? Yes : branches_.back().live; }

    Truth is_defined(std::string_view name) const {
        const auto found = macros_.find(name);
        if (found != macros_.end()) return found->second.exists;
        return name.substr(0, 3) == "GL_" || name.substr(0, 2) == "__" ? Maybe : No;
    }

    void obey(const Token& directive, Tokens rest) {
        const std::string_view name = rest.empty() ? "" : rest.first->text;
        const bool opens = directive == "if" || directive == "ifdef" || directive == "ifndef";
        if (opens) branches_.push_back({is_live(), No, No});
        if (opens || (!branches_.empty() && (directive == "elif" || directive == "else"))) {
            const Truth holds = directive == "else"     ? Yes
                                : directive == "ifdef"  ? is_defined(name)
                                : directive == "ifndef" ? opposite(is_defined(name))
                                                        : test(rest);
            Branch& branch = branches_.back();
            branch.live = std::min({branch.outer, opposite(branch.taken), holds});
            branch.taken = std::max(branch.taken, holds);
        } else if (directive == "endif" && !branches_.empty()) {
            branches_.pop_back();
        } else if (is_live() == No || rest.empty()) {
            return;
        } else if (directive == "version") {
            macros_["__VERSION__"].body = {*rest.first};
        } else if (directive == "define") {
            define(rest);
        } else if (directive == "undef") {
            if (is_live() == Yes) macros_.erase(name);
            if (is_defined(name) == Yes) macros_[name].exists = Maybe;
        }
    }

    void define(Tokens rest) {
        const std::string_view name = rest.first++->text;
        Macro& macro = macros_[name];
        if (is_live() == Yes) macro = {};
        macro.exists = is_live();
        macro.takes_arguments = !rest.empty() && *rest.first == "(" && rest.first->text.begin() == name.end();
        if (macro.takes_arguments) {
            const Token* const body = rest.skip(rest.first);
            size_t index = 0;
            for (; rest.first != body; ++rest.first) {
                if (rest.first->is_name()) macro.parameters[rest.first->text] = index++;
            }
        }
        macro.body.insert(macro.body.end(), rest.begin(), rest.end());
    }

    Truth test(Tokens condition) {
        List resolved, expanded;
        for (const Token* at = condition.first; at != condition.last; ++at) {
            resolved.push_back(*at);
            if (*at != "defined") continue;
            const int brackets = at + 1 != condition.last && at[1] == "(" ? 1 : 0;
            if (condition.last - at < 2 + 2 * brackets) return Maybe;
            const Truth truth = is_defined(at[1 + brackets].text);
            resolved.back() = {truth == Yes ? "1" : "0", truth != Maybe};
            at += 1 + 2 * brackets;
        }
        expand(all_of(resolved), true, 0, expanded);
        for (Token& token : expanded) {
            if (token.is_name() && is_defined(token.text) == No) token.text = "0";
        }
        const Value value = evaluate(all_of(expanded), {});
        return value.is(0) ? No : value.is_known() ? Yes : Maybe;
    }

    bool spend(size_t tokens) {
        budget_ -= std::min(budget_, tokens);
        return budget_ > 0;
    }

    void expand(Tokens code, bool is_certain, int depth, List& out) {
        if (depth > kMaxMacroDepth) budget_ = 0;
        for (const Token* at = code.first; at < code.last && spend(1);) {
            const Token token{at->text, is_certain && at->is_certain};
            ++at;
            if (token == "lowp" || token == "mediump" || token == "highp") continue;
            const auto found = token.is_name() ? macros_.find(token.text) : macros_.end();
            Macro* const macro = found == macros_.end() || found->second.is_expanding ? nullptr : &found->second;
            if (!macro || (macro->takes_arguments && (at == code.last || *at != "("))) {
                out.push_back(token);
                continue;
            }
            if (macro->exists == Maybe) out.push_back({token.text, false});
            const Tokens call{at, macro->takes_arguments ? code.skip(at) : at};
            at = call.last;
            const List body = substitute(*macro, call, depth);
            macro->is_expanding = true;
            expand(all_of(body), token.is_certain && macro->exists == Yes, depth + 1, out);
            macro->is_expanding = false;
        }
    }

    /// `call` is the arguments with their brackets.
    List substitute(const Macro& macro, Tokens call, int depth) {
        std::vector<List> arguments;
        for (const Token* at = call.first; at + 1 < call.last;) {
            const Token* const first = ++at;
            while (at + 1 < call.last && *at != ",") at = call.skip(at);
            expand({first, at}, true, depth + 1, arguments.emplace_back());
        }
        List body;
        bool pastes = false;
        for (const Token& token : macro.body) {
            if (token == "##") {
                pastes = !body.empty();
                continue;
            }
            const auto parameter = macro.parameters.find(token.text);
            const bool is_argument = parameter != macro.parameters.end() && parameter->second < arguments.size();
            Tokens part = is_argument ? all_of(arguments[parameter->second]) : Tokens{&token, &token + 1};
            if (!spend(1 + (part.last - part.first))) break;
            if (pastes && !part.empty() && spend(body.back().text.size() + part.first->text.size())) {
                body.back().text = texts_.emplace_back(body.back().text).append(part.first++->text);
            }
            pastes = false;
            body.insert(body.end(), part.begin(), part.end());
        }
        return body;
    }

    std::deque<std::string>& texts_;
    size_t budget_;
    std::unordered_map<std::string_view, Macro> macros_;
    std::vector<Branch> branches_;
};

}  // namespace

bool Token::is_assignment() const {
    return text.back() == '=' && text != "==" && text != "!=" && text != "<=" && text != ">=";
}

bool Tokens::has(std::string_view text) const {
    return std::find(first, last, text) != last;
}

const Token* Tokens::skip(const Token* at) const {
    for (int depth = 0; at < last;) {
        const char c = at++->text[0];
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        if (depth <= 0) return at;
    }
    return last;
}

Preprocessed::Preprocessed(std::string_view source) {
    const std::string& text = texts_.emplace_back(join_continued_lines(source));
    is_complete_ = Preprocessor(texts_, kTokensPerByte * (text.size() + 1)).run(text, tokens_);
}

}  // namespace kachel::doctor::glsl
