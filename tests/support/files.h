#pragma once

#include <string>
#include <string_view>

namespace kachel::test {

/// A new, empty folder that is removed with this object.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const std::string& path() const { return path_; }
    std::string operator/(std::string_view name) const { return path_ + "/" + std::string(name); }
    /// Creates a file, and the folders on the way to it. Returns its path.
    std::string write(std::string_view name, std::string_view contents) const;

private:
    std::string path_;
};

}  // namespace kachel::test
