#include "state/glsl_outline.h"

#include <algorithm>
#include <cmath>

namespace kachel::doctor::glsl {
namespace {

/// The statement at the start of `code`, with every `else` that follows it.
Tokens first_statement(Tokens code) {
    const Token* at = code.first;
    for (bool ends = false; at < code.last && (!ends || *at == "else"); at = code.skip(at)) {
        ends = *at == ";" || *at == "{";
    }
    return {code.first, at};
}

/// The first token outside brackets that passes a test, or the end.
template <class Test>
const Token* find_outside_brackets(Tokens tokens, Test test) {
    const Token* at = tokens.first;
    while (at < tokens.last && !test(*at)) at = tokens.skip(at);
    return at;
}

const Token* find_assignment(Tokens statement) {
    return find_outside_brackets(statement, [](const Token& token) { return token.is_assignment(); });
}

bool is_certain(Tokens tokens) {
    return std::all_of(tokens.begin(), tokens.end(), [](const Token& token) { return token.is_certain; });
}

bool is_control(const Token& token) {
    return token == "if" || token == "for" || token == "while" || token == "do" || token == "switch" || token == "{";
}

}  // namespace

bool Outline::Declaration::is_qualified(std::string_view qualifier) const {
    return find_outside_brackets(tokens, [&](const Token& token) { return token == qualifier; }) != tokens.last;
}

Outline::Outline(Tokens shader) {
    const auto count = [&](std::string_view text) { return std::count(shader.begin(), shader.end(), text); };
    if (count("{") != count("}") || count("(") != count(")")) return;
    const Token* first = shader.first;
    for (const Token* at = first; at < shader.last;) {
        const Token* const next = shader.skip(at);
        if (*at == "(" && at != first && next != shader.last && *next == "{") {
            first = shader.skip(next);
            functions_[at[-1].text].push_back({next + 1, std::max(next + 1, first - 1)});
        } else if (*at == ";") {
            declare({first, at});
            first = next;
        }
        at = std::max(next, first);
    }
    is_valid_ = functions_["main"].size() == 1;
    if (is_valid_) reach_from_main();
}

void Outline::declare(Tokens statement) {
    Declaration declaration{statement, {}, {}, {}};
    const Token* const assignment = find_assignment(statement);
    for (const Token* at = statement.first; at < assignment; at = statement.skip(at)) {
        if (*at == "{") {
            declaration = {statement, {at + 1, statement.skip(at)}, {}, {}};
        } else if (at->is_name()) {
            declaration.type = declaration.name;
            declaration.name = at->text;
        }
    }
    declarations_.push_back(declaration);
    if (assignment != statement.last && *statement.first == "const" && is_certain(statement)) {
        constants_[declaration.name] = evaluate({assignment + 1, statement.last}, constants_);
    }
}

void Outline::reach_from_main() {
    // A function is queued at most twice: when it may be reached, and when it certainly is.
    std::unordered_map<std::string_view, bool> queued{{"main", true}};
    std::vector<Reached> queue{{functions_["main"][0], true}};
    const auto reach = [&](Tokens code, bool is_sure) {
        reached_.push_back({code, is_sure});
        for (const Token& token : code) {
            const auto called = functions_.find(token.text);
            if (called == functions_.end()) continue;
            const bool is_called = is_sure && token.is_certain && called->second.size() == 1;
            const auto [entry, is_new] = queued.emplace(token.text, is_called);
            if (!is_new && (entry->second || !is_called)) continue;
            entry->second = is_called;
            for (const Tokens body : called->second) queue.push_back({body, is_called});
        }
    };
    while (!queue.empty()) {
        auto [rest, is_sure] = queue.back();
        queue.pop_back();
        for (const Token* at = rest.first; is_sure && at + 1 < rest.last; ++at) {
            if (*at != "if" && *at != "switch") continue;
            const Tokens condition{at + 1, rest.skip(at + 1)};
            const Value value = evaluate(condition, constants_);
            if (!value.is_known() && is_certain(condition)) {
                at = condition.last - 1;
                continue;
            }
            // The compiler folds a constant condition, and drops some of what it guards.
            const Tokens guarded = first_statement({at, rest.last});
            reach({rest.first, at}, true);
            reach(guarded, *at == "if" && value.is(1) && !guarded.has("else"));
            is_sure = !guarded.has("return");
            rest.first = guarded.last;
            at = guarded.last - 1;
        }
        reach(rest, is_sure);
    }
}

Values Outline::run_main(const Values& inputs) const {
    Values values = constants_;
    values.insert(inputs.begin(), inputs.end());
    std::vector<std::string_view> assigned;
    for (Tokens rest = functions_.at("main")[0]; !rest.empty();) {
        const Tokens statement = first_statement(rest);
        rest.first = statement.last;
        if (statement.has("return")) return {};
        const bool calls = std::any_of(statement.begin(), statement.end(),
                                       [&](const Token& token) { return functions_.count(token.text) != 0; });
        if (calls) {
            for (const std::string_view name : assigned) values.erase(name);
            assigned.clear();
        }
        const Token* const assignment = find_assignment(statement);
        const auto changes = std::count_if(statement.begin(), statement.end(), [](const Token& token) {
            return token.is_assignment() || token == "++" || token == "--";
        });
        const bool is_plain = changes == 1 && assignment != statement.last && statement.last[-1] == ";" &&
                              !is_control(*statement.first) && is_certain(statement);
        for (const Token& token : statement) {
            if (!token.is_name() || inputs.count(token.text) != 0 || constants_.count(token.text) != 0) continue;
            if (is_plain) assigned.push_back(token.text);
            if (!is_plain) values.erase(token.text);
        }
        if (is_plain) assign({statement.first, statement.last - 1}, values);
    }
    return values;
}

void Outline::assign(Tokens statement, Values& values) {
    const Token* const assignment = find_assignment(statement);
    const Tokens left{statement.first, assignment};
    const Token* const dot = find_outside_brackets(left, [](const Token& token) { return token == "."; });
    const Token* name = nullptr;
    for (const Token* at = left.first; at < dot; at = left.skip(at)) name = at->is_name() ? at : name;
    if (!name) return;

    // `a *= b` is `a * (b)`.
    std::vector<Token> expression;
    if (*assignment != "=") {
        expression.assign(left.begin(), left.end());
        expression.push_back({assignment->text.substr(0, assignment->text.size() - 1)});
    }
    expression.push_back({"("});
    expression.insert(expression.end(), assignment + 1, statement.last);
    expression.push_back({")"});
    const Value value = evaluate({expression.data(), expression.data() + expression.size()}, values);

    const bool is_declared = name != left.first;
    const bool is_only_output = *name == "gl_FragData" && left.last - name == 4 && name[2] == "0";
    Value& variable = values[name->text];
    if (is_declared || name + 1 == left.last || is_only_output) {
        variable = value;
    } else if (dot == name + 1 && dot + 2 == left.last && dot[1].text.size() <= 4) {
        if (variable.size == 0) variable = Value::of_type("vec4");
        int from = 0;
        for (const char letter : dot[1].text) {
            const int index = component_of(letter);
            if (index >= 0) variable.parts[index] = from < value.size ? value.parts[from] : std::nan("");
            ++from;
        }
    } else {
        variable = {};
    }
}

}  // namespace kachel::doctor::glsl
