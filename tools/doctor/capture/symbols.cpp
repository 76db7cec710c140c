#include "capture/symbols.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <map>
#include <sstream>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "capture/child.h"
#include "capture/function_ranges.h"
#include "stream/notes.h"

namespace kachel::doctor {
namespace {

/// What addr2line prints: for each address a line with the function, and one with the place. Empty if it is missing.
std::string ask_addr2line(const std::string& module, const std::vector<uint64_t>& addresses) {
    struct stat file {};
    if (stat(module.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return "";
    // A file takes any number of addresses before the answers are read.
    const Descriptor questions(memfd_create("addresses", MFD_CLOEXEC));
    for (const uint64_t address : addresses) dprintf(questions.get(), "%#" PRIx64 "\n", address);
    const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    Result<Pipe> answers = Pipe::open();
    if (!answers || lseek(questions.get(), 0, SEEK_SET) != 0) return "";

    const Result<Child> child = Child::start({"addr2line", "--functions", "--demangle", "--exe=" + module},
                                             {questions.get(), answers->writing.get(), nowhere.get()});
    answers->writing = Descriptor();
    std::string text;
    char block[4096];
    for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(read(answers->reading.get(), block, sizeof block))) > 0;) {
        text.append(block, size_t(size));
    }
    return text;
}

/// `place` is like "file.cpp:12 (discriminator 3)", with question marks for what is unknown.
void fill_in(CallSite& site, const std::string& function, const std::string& place) {
    if (function != "??") site.caller = function;
    const size_t colon = place.rfind(':');
    const int line = colon == std::string::npos ? 0 : std::atoi(place.c_str() + colon + 1);
    if (line <= 0) return;
    site.file = std::filesystem::path(place.substr(0, colon)).lexically_normal();
    site.line = line;
}

}  // namespace

void Symbols::add(const Record& module_note, uint64_t ordinal) {
    using namespace doctor::module_note;
    modules_.push_back({module_note.word(Begin), module_note.word(End), module_note.word(LoadBias),
                        std::string(module_note.text()), ordinal});
}

void Symbols::resolve(const std::vector<Lookup>& lookups) const {
    struct Batch {
        std::vector<uint64_t> addresses;
        std::vector<CallSite*> sites;
    };
    std::map<std::string, Batch> batches;
    for (const Lookup& lookup : lookups) {
        const auto module = std::find_if(modules_.rbegin(), modules_.rend(), [&](const Module& candidate) {
            return lookup.site >= candidate.begin && lookup.site < candidate.end && lookup.ordinal >= candidate.since;
        });
        if (module == modules_.rend()) continue;
        lookup.into->module = module->path;
        Batch& batch = batches[module->path];
        // The call is just before the address that it returns to, which may be on the next line.
        batch.addresses.push_back(lookup.site - module->load_bias - 1);
        batch.sites.push_back(lookup.into);
    }
    for (const auto& [path, batch] : batches) {
        std::istringstream lines(ask_addr2line(path, batch.addresses));
        std::string function;
        std::string place;
        std::optional<FunctionRanges> named;
        for (size_t index = 0; index < batch.sites.size(); ++index) {
            if (!std::getline(lines, function) || !std::getline(lines, place)) break;
            CallSite& site = *batch.sites[index];
            fill_in(site, function, place);
            if (site.line != 0) continue;
            // In stripped code, addr2line gives the last name before the address, however far back.
            if (!named) named.emplace(path);
            if (!named->contains(batch.addresses[index])) site.caller.clear();
        }
    }
}

}  // namespace kachel::doctor
