// Runs the programs of guest/ on a real kernel in QEMU, and compares QEMU's screenshots with what they meant to show.

#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>

#include "support/files.h"
#include "support/pictures.h"
#include "support/results.h"

namespace kachel::test {
namespace {

namespace fs = std::filesystem;

/// Returns how many screenshots it has compared. After a failure they are kept in the current folder.
int run_in_guest(const std::string& program, const std::string& environment = "") {
    const TempFolder folder;
    const std::string command = fmt::format(
        "'{0}/kms-vm' --cards 2 --timeout 900 --screenshots '{1}/shots' --writable '{1}/expected' -- "
        "env KACHEL_EXPECTED='{1}/expected' {2} '{3}/{4}'",
        KACHEL_SCRIPTS, folder.path(), environment, KACHEL_PROGRAMS, program);
    EXPECT_EQ(std::system(command.c_str()), 0);

    int compared = 0;
    for (const fs::directory_entry& file : fs::directory_iterator(folder / "expected")) {
        const std::string name = file.path().filename();
        const int levels = std::stoi(name.substr(name.find('-') + 1));
        const Image expected = *load_image(file.path());
        const Result<Image> shot = load_image(folder / ("shots/" + name));
        if (shot && shot->size == expected.size)
            EXPECT_LE(max_difference(*shot, expected), levels) << name;
        else
            ADD_FAILURE() << name << " is missing, or has the wrong size";
        ++compared;
    }
    if (testing::Test::HasFailure())
        fs::copy(folder.path(), program + "-failed",
                 fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    return compared;
}

TEST(KmsGuest, OutputsShowWhatTheCpuDrew) {
    EXPECT_EQ(run_in_guest("guest-outputs"), 17);
}

TEST(KmsGuest, ScreensShowWhatTheEngineDrawsHeadless) {
    // Mesa 25: the system's llvmpipe 22 converts all video by BT.601, whatever it is told.
    ASSERT_EQ(std::system("'" KACHEL_SCRIPTS "/tile-drivers' install --software"), 0);
    const std::string mesa = "$('" KACHEL_SCRIPTS "/tile-drivers' prefix)/software/usr/lib/x86_64-linux-gnu";
    const std::string environment = fmt::format(R"(LD_LIBRARY_PATH="{0}" GBM_BACKENDS_PATH="{0}/gbm")", mesa);
    EXPECT_EQ(run_in_guest("guest-engine", environment), 23);
}

}  // namespace
}  // namespace kachel::test
