#include "kachel/base/file.h"

#include <csignal>
#include <filesystem>

#include <sys/resource.h>

#include "support/files.h"
#include "support/results.h"

namespace kachel::test {
namespace {

namespace fs = std::filesystem;

std::string text_of(const std::string& path) {
    const auto bytes = read_file(path, 100).value();
    return {bytes.begin(), bytes.end()};
}

TEST(ReadFile, NamesWhatIsWrong) {
    const TempFolder folder;
    EXPECT_TRUE(failed_with(read_file(folder / "absent", 10), "absent: No such file"));
    EXPECT_TRUE(failed_with(read_file(folder.path(), 10), "not a regular file"));
    EXPECT_TRUE(failed_with(read_file(folder.write("long", "12345"), 4), "the limit is 4"));
}

TEST(WriteFile, KeepsLinksAndPermissions) {
    const TempFolder folder;
    const std::string file = folder.write("größe 1.txt", "old");
    fs::permissions(file, fs::perms::owner_all);
    fs::create_symlink(file, folder / "link");
    ASSERT_TRUE(succeeded(write_file(folder / "link", as_bytes(std::string("new")))));
    EXPECT_EQ(text_of(file), "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all);
}

TEST(WriteFile, LeavesTheOldFileAndNoOtherWhenItFails) {
    const TempFolder folder;
    const std::string file = folder.write("out", "old");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{8, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const Result<void> written = write_file(file, as_bytes(std::string(64, 'x')));
    setrlimit(RLIMIT_FSIZE, &usual);

    EXPECT_TRUE(failed_with(written, "cannot write"));
    EXPECT_EQ(text_of(file), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace kachel::test
