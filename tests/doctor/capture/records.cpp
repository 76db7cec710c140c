// doctor-records FILE COMMAND...: runs a command under the layer and lists what it recorded, a line each:
//   call PROCESS THREAD NAME ERROR PAYLOAD_IN_HEX WORDS...
//   site MODULE<tab>CALLER<tab>FILE<tab>LINE, for each glFinish
//   outcome EXIT_STATUS SIGNAL WAS_INTERRUPTED HAS_LOST_RECORDS

#include <deque>
#include <fstream>
#include <iostream>

#include "capture/capture.h"
#include "capture/symbols.h"

using namespace kachel;
using namespace kachel::doctor;

namespace {

std::string_view name_of_any(Call call) {
    constexpr std::string_view kNotes[] = {"ModuleNote",         "DriverNote",    "SurfaceNote", "ProgramNote",
                                           "ClientVerticesNote", "ThumbnailNote", "PictureNote"};
    return is_note(call) ? kNotes[size_t(call) - kFunctionCount] : name_of(call);
}

class Listing : public RecordSink {
public:
    Listing(std::ostream& out, int process) : out_(out), process_(process) {}

    void take(const Record& record) override {
        if (record.call == Call::ModuleNote) symbols_.add(record, records_);
        if (record.call == Call::glFinish) lookups_.push_back({record.site, records_, &sites_.emplace_back()});
        ++records_;
        std::string payload = "x";
        for (const unsigned char byte : record.text()) {
            for (const int digit : {byte / 16, byte % 16}) payload += "0123456789abcdef"[digit];
        }
        out_ << "call " << process_ << ' ' << record.thread << ' ' << name_of_any(record.call) << ' ' << record.error;
        out_ << ' ' << payload;
        for (int word = 0; word < record.word_count; ++word) out_ << ' ' << int64_t(record.word(word));
        out_ << '\n';
    }

    void list_sites() {
        symbols_.resolve(lookups_);
        for (const CallSite& site : sites_) {
            out_ << "site " << site.module << '\t' << site.caller << '\t' << site.file << '\t' << site.line << '\n';
        }
    }

private:
    std::ostream& out_;
    int process_;
    uint64_t records_ = 0;
    Symbols symbols_;
    std::deque<CallSite> sites_;
    std::vector<Symbols::Lookup> lookups_;
};

class Listings : public ProcessSink {
public:
    explicit Listings(std::ostream& out) : out_(out) {}

    std::unique_ptr<RecordSink> begin_process() override { return std::make_unique<Listing>(out_, processes_++); }
    void end_process(std::unique_ptr<RecordSink> records) override { static_cast<Listing&>(*records).list_sites(); }

private:
    std::ostream& out_;
    int processes_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    std::ofstream out(argv[1]);
    Listings listings(out);
    const Result<Outcome> outcome = capture({{argv + 2, argv + argc}}, listings);
    if (!outcome) {
        std::cerr << outcome.error().message << '\n';
        return 2;
    }
    out << "outcome " << outcome->exit_status << ' ' << outcome->signal << ' ' << outcome->was_interrupted << ' '
        << outcome->has_lost_records << '\n';
}
