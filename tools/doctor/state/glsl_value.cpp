#include "state/glsl_value.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

namespace kachel::doctor::glsl {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
constexpr int kMaxDepth = 64;

/// 0 for what is no binary operator.
int precedence_of(std::string_view op) {
    static const std::unordered_map<std::string_view, int> levels{
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    const auto found = levels.find(op);
    return found == levels.end() ? 0 : found->second;
}

double apply(std::string_view op, double a, double b) {
    if (op == "&&" && (a == 0 || b == 0)) return 0;
    if (op == "||" && (std::abs(a) > 0 || std::abs(b) > 0)) return 1;
    if (!std::isfinite(a) || !std::isfinite(b)) return kUnknown;
    if (op == "&&" || op == "||") return op == "&&";
    if (op == "+" || op == "-") return op == "+" ? a + b : a - b;
    if (op == "*") return a * b;
    if (op == "/") return b == 0 ? kUnknown : a / b;
    if (op == "==" || op == "!=") return (a == b) == (op == "==");
    if (op == "<" || op == ">=") return (a < b) == (op == "<");
    if (op == ">" || op == "<=") return (a > b) == (op == ">");
    if (std::min(a, b) < 0 || std::max(a, b) > UINT32_MAX) return kUnknown;
    const auto x = uint32_t(a), y = uint32_t(b);
    if (op == "%") return y == 0 ? kUnknown : x % y;
    if (op == "<<" || op == ">>") return y > 31 ? kUnknown : op == "<<" ? x << y : x >> y;
    return op == "&" ? x & y : op == "|" ? x | y : x ^ y;
}

Value apply(std::string_view op, Value a, Value b) {
    for (Value* operand : {&a, &b}) {
        if (operand->size == 0 && (op == "&&" || op == "||")) *operand = Value::of(kUnknown, true);
    }
    const bool is_compared = op == "==" || op == "!=";
    if (a.size == 0 || b.size == 0 || (is_compared && a.size > 1)) return {};
    Value result{std::max(a.size, b.size), 1, a.is_integer && b.is_integer};
    for (int i = 0; i < result.size; ++i) {
        const double part = apply(op, a.parts[i % a.size], b.parts[i % b.size]);
        result.parts[i] = result.is_integer ? std::trunc(part) : part;
    }
    return result;
}

Value number(std::string_view text) {
    const bool is_hex = text.size() > 2 && (text[1] | 0x20) == 'x';
    const char* const end = text.data() + text.size();
    if (is_hex || text.find_first_of(".eE") == std::string_view::npos) {
        uint32_t whole = 0;
        const int base = is_hex ? 16 : text[0] == '0' ? 8 : 10;
        const bool is_read = std::from_chars(text.data() + (is_hex ? 2 : 0), end, whole, base).ec == std::errc();
        return is_read ? Value::of(whole, true) : Value{};
    }
    double real = 0;
    return std::from_chars(text.data(), end, real).ec == std::errc() ? Value::of(real, false) : Value{};
}

Value construct(Value result, const std::vector<Value>& arguments) {
    int filled = 0;
    for (const Value& argument : arguments) {
        if (argument.size == 0) {
            // Whatever lies between, a scalar that comes last is the last part, as in `vec4(color, 1.0)`.
            if (arguments.back().size == 1) result.parts[result.size - 1] = arguments.back().parts[0];
            break;
        }
        const int size = arguments.size() == 1 && argument.size == 1 ? result.size : argument.size;
        for (int i = 0; i < size && filled < result.size; ++i)
            result.parts[filled++] = argument.parts[i % argument.size];
    }
    if (result.is_integer) {
        for (double& part : result.parts) part = std::trunc(part);
    }
    return result;
}

class Evaluator {
public:
    Evaluator(Tokens tokens, const Values& values) : rest_(tokens), values_(values) {}

    Value run() {
        const Value value = choice();
        return rest_.empty() && !failed_ ? value : Value{};
    }

private:
    bool take(std::string_view text) {
        const bool is_next = !rest_.empty() && *rest_.first == text;
        rest_.first += is_next;
        return is_next;
    }
    Value fail() {
        failed_ = true;
        rest_.first = rest_.last;
        return {};
    }

    Value choice() {
        if (++depth_ > kMaxDepth) return fail();
        Value value = binary(1);
        if (take("?")) {
            const Value yes = choice();
            const Value no = take(":") ? choice() : fail();
            value = value.is(0) ? no : value.is_known() ? yes : Value{};
        }
        --depth_;
        return value;
    }

    Value binary(int least) {
        Value value = unary();
        while (!rest_.empty() && precedence_of(rest_.first->text) >= least) {
            const Token op = *rest_.first++;
            if (!op.is_certain) return fail();
            value = apply(op.text, value, binary(precedence_of(op.text) + 1));
        }
        return value;
    }

    Value unary() {
        if (take("-")) return apply("*", selection(), Value::of(-1, true));
        if (take("!")) return apply("==", selection(), Value::of(0, true));
        take("+");
        return selection();
    }

    Value selection() {
        Value value = primary();
        for (;;) {
            Value part{0, 1, value.is_integer};
            if (take(".") && !rest_.empty()) {
                for (const char letter : rest_.first++->text) {
                    const int index = component_of(letter);
                    if (index < 0 || index >= value.size || part.size == 4) value.size = part.size = 0;
                    if (value.size > 0) part.parts[part.size++] = value.parts[index];
                }
            } else if (take("[")) {
                const Value index = choice();
                if (!take("]")) return fail();
                const double first = index.parts[0] * value.element_size;
                if (index.size == 1 && first >= 0 && first + value.element_size <= value.size) {
                    part.size = value.element_size;
                    std::copy_n(value.parts.begin() + int(first), part.size, part.parts.begin());
                }
            } else {
                return value;
            }
            value = part;
        }
    }

    Value primary() {
        if (take("(")) {
            const Value value = choice();
            return take(")") ? value : fail();
        }
        if (rest_.empty()) return fail();
        const Token token = *rest_.first++;
        if (!token.is_certain) return {};
        if (token == "true" || token == "false") return Value::of(token == "true", true);
        if (!token.is_name()) {
            const Value value = number(token.text);
            return value.size == 0 ? fail() : value;
        }
        Value type = Value::of_type(token.text);
        const bool is_array = type.size > 0 && !rest_.empty() && *rest_.first == "[";
        if (is_array) rest_.first = rest_.skip(rest_.first);
        const std::vector<Value> given = take("(") ? arguments() : std::vector<Value>();
        if (is_array) {
            if (given.empty() || given.size() * type.size > Value::kCapacity) return {};
            type.element_size = type.size;
            type.size *= int(given.size());
        }
        if (type.size > 0) return construct(type, given);
        const auto found = values_.find(token.text);
        return found == values_.end() ? Value{} : found->second;
    }

    std::vector<Value> arguments() {
        std::vector<Value> all;
        while (!failed_ && !take(")")) {
            if (!all.empty() && !take(",")) fail();
            all.push_back(choice());
        }
        return all;
    }

    Tokens rest_;
    const Values& values_;
    int depth_ = 0;
    bool failed_ = false;
};

}  // namespace

Value Value::of_type(std::string_view name) {
    Value value;
    value.is_integer = name[0] == 'i' || name[0] == 'u';
    if (name == "float" || name == "int" || name == "uint") value.size = 1;
    name.remove_prefix(value.is_integer ? 1 : 0);
    if (name == "vec2" || name == "vec3" || name == "vec4") value.size = name[3] - '0';
    value.parts.fill(kUnknown);
    return value;
}

bool Value::is_known() const {
    return size > 0 && std::none_of(parts.begin(), parts.begin() + size, [](double part) { return std::isnan(part); });
}

Value evaluate(Tokens expression, const Values& values) {
    return Evaluator(expression, values).run();
}

int component_of(char letter) {
    const size_t index = std::string_view("xyzwrgbastpq").find(letter);
    return index == std::string_view::npos ? -1 : int(index % 4);
}

}  // namespace kachel::doctor::glsl
