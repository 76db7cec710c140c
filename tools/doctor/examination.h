#pragma once

#include <optional>

#include "capture/capture.h"
#include "kachel/tile/report.h"
#include "rules/ledger.h"

namespace kachel::doctor {

/// Turns the records of one run into a report.
class Examination : public ProcessSink {
public:
    struct Options {
        GpuProfile gpu;
        bool keeps_edits = false;
        bool is_replay = false;  ///< The records come from a `ReplayFilter`, and have no source line.
        /// Of the driver that the program chose its path for, if that is not the one that it runs on now.
        std::optional<std::string> extensions;
    };
    /// Pixels that left the GPU.
    struct Picture {
        uint64_t frame;
        uint64_t hash;
    };
    struct Results {
        Report report;
        std::vector<std::vector<Edit>> edits;  ///< For each of the report's findings. Empty if it proposes none.
        std::vector<Picture> pictures;
        uint64_t calls = 0;         ///< Made with an OpenGL ES context.
        bool has_binaries = false;  ///< A draw used a program whose source was not seen.
    };

    explicit Examination(Options options);
    ~Examination() override;

    std::unique_ptr<RecordSink> begin_process() override;
    void end_process(std::unique_ptr<RecordSink> records) override;

    /// With the findings ranked.
    Results finish() &&;

private:
    class Process;

    Options options_;
    Results results_;
    std::vector<Diagnosis> diagnoses_;
    int drawing_processes_ = 0;
};

}  // namespace kachel::doctor
