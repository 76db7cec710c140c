#include "proof/apitrace.h"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "proof/scratch_file.h"

namespace kachel::doctor {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// Splits at the commas that no braces enclose.
std::vector<std::string_view> split_list(std::string_view list) {
    std::vector<std::string_view> items;
    int depth = 0;
    size_t start = 0;
    for (size_t at = 0; at <= list.size(); ++at) {
        const char letter = at < list.size() ? list[at] : ',';
        depth += (letter == '{') - (letter == '}');
        if (letter != ',' || depth != 0) continue;
        if (at > start) items.push_back(list.substr(start, at - start));
        start = at + 2;
    }
    return items;
}

std::string_view between(std::string_view text, char open, char close) {
    const bool is_enclosed = text.size() >= 2 && text.front() == open && text.back() == close;
    return is_enclosed ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

Result<Outcome> run_apitrace(Launch launch, ProcessSink& sink, const std::function<void(std::string_view)>& on_line) {
    KACHEL_ASSIGN(const ScratchFile log, ScratchFile::create());
    launch.log = log.path();
    Result<Outcome> outcome = capture(launch, sink);
    if (!outcome) {
        return Error{
            outcome.error().code,
            outcome.error().message + "; a recording is replayed with apitrace's programs, which must be in PATH"};
    }
    std::ifstream lines(log.path());
    for (std::string line; std::getline(lines, line);) on_line(line);
    return outcome;
}

PrintedCall::PrintedCall(std::string_view text) : name(function_name(text)) {
    text.remove_prefix(std::min(name.size() + 1, text.size()));
    arguments = split_list(text.substr(0, text.find(')')));
    constexpr std::string_view kEquals = ") = ";
    if (const size_t at = text.find(kEquals); at != kNowhere) {
        result = between(text.substr(at + kEquals.size()), '"', '"');
    }
}

std::string_view function_name(std::string_view printed_call) {
    return printed_call.substr(0, printed_call.find('('));
}

bool is_fake(std::string_view printed_call) {
    constexpr std::string_view kComment = " // fake";
    const size_t end = printed_call.find_last_not_of('\n') + 1;
    return end >= kComment.size() && printed_call.substr(end - kComment.size(), kComment.size()) == kComment;
}

std::vector<std::string_view> elements_of(std::string_view argument) {
    if (argument.empty() || argument == "NULL") return {};
    return split_list(argument.front() == '&' ? argument.substr(1) : between(argument, '{', '}'));
}

int64_t to_number(std::string_view text) {
    int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

}  // namespace kachel::doctor
