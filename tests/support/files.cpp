#include "support/files.h"

#include <filesystem>
#include <fstream>
#include <random>

namespace kachel::test {

namespace fs = std::filesystem;

TempFolder::TempFolder()
    : path_((fs::temp_directory_path() / ("kachel-test-" + std::to_string(std::random_device()()))).u8string()) {
    fs::create_directory(fs::u8path(path_));
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    fs::remove_all(fs::u8path(path_), ignored);
}

std::string TempFolder::write(std::string_view name, std::string_view contents) const {
    const fs::path file = fs::u8path(*this / name);
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file.u8string();
}

}  // namespace kachel::test
