#pragma once

#include <string>
#include <string_view>

#include "kachel/base/result.h"

/// Where a model's files are, and which of them it may read.
namespace kachel::gltf {

struct Folders {
    std::string base;  ///< What URIs are relative to. Empty: they may not name files.
    std::string root;  ///< What they may not leave.
};

/// The folder that holds the file at `path`, after following links.
std::string folder_of(const std::string& path);

/// Makes both absolute and free of links. An empty `root` stands for `base`.
Result<Folders> resolve_folders(const std::string& base, const std::string& root);

/// The path, free of links, of the file that `uri` names, if that lies within the root.
Result<std::string> locate_file(std::string_view uri, const Folders& folders);

}  // namespace kachel::gltf
