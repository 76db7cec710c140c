#include "kachel/asset/gltf.h"

#include <exception>

#include "asset/gltf/animations.h"
#include "asset/gltf/compatibility.h"
#include "asset/gltf/container.h"
#include "asset/gltf/nodes.h"
#include "asset/gltf/skins.h"
#include "base/fail.h"
#include "kachel/base/file.h"

namespace kachel {
namespace gltf {
namespace {

/// First all the JSON that the scene uses is checked and its cost counted; only then is the bulk decoded.
Result<Model> read_model(JsonDocument& document, const Source& source) {
    const auto no_failure = [&] { return document.error ? Result<void>(*document.error) : Result<void>(); };

    check_compatibility(source.root);
    KACHEL_TRY(no_failure());
    Hierarchy hierarchy(source.root);
    KACHEL_TRY(no_failure());

    Model model;
    Meshes meshes(source, model);
    read_nodes(source, hierarchy, meshes, model);
    read_animations(source, hierarchy, model);
    KACHEL_TRY(no_failure());

    KACHEL_TRY(source.jobs.run());
    meshes.attach_geometry();
    match_skins_to_geometry(source.root, hierarchy, model);
    KACHEL_TRY(no_failure());
    model.warnings = std::move(document.warnings);
    return model;
}

Result<Model> parse(Bytes file, const std::string& folder, const GltfOptions& options) {
    if (file.size() > kMaxInputBytes) {
        return invalid("the file has {} bytes; the limit is {}", file.size(), kMaxInputBytes);
    }
    KACHEL_ASSIGN(Folders folders, resolve_folders(folder, options.root));
    KACHEL_ASSIGN(const Container container, open_container(file));
    JsonDocument document;
    KACHEL_ASSIGN(document.tree, JsonTree::parse(container.json));

    const Json root(document);
    Budget budget;
    budget.add_input(file.size());
    Buffers buffers(root, container.binary_chunk, std::move(folders), budget);
    Accessors accessors(root, buffers, budget);
    Jobs jobs;
    return read_model(document, {root, budget, buffers, accessors, jobs});
}

/// The standard library throws when memory or threads run out, and our callers may not be able to catch.
Error exhausted(const std::exception& cause) {
    return invalid("the model needs more memory or threads than there are ({})", cause.what());
}

}  // namespace
}  // namespace gltf

Result<Model> load_gltf(const std::string& path, const GltfOptions& options) try {
    KACHEL_ASSIGN(const auto file, read_file(path, gltf::kMaxInputBytes));
    Result<Model> model = gltf::parse(file, gltf::folder_of(path), options);
    if (!model) return at(path, model.error());
    return model;
} catch (const std::exception& cause) {
    return at(path, gltf::exhausted(cause));
}

std::future<Result<Model>> load_gltf_async(std::string path, GltfOptions options) {
    return std::async(std::launch::async, load_gltf, std::move(path), std::move(options));
}

Result<Model> parse_gltf(Bytes file, const std::string& folder, const GltfOptions& options) try {
    return gltf::parse(file, folder, options);
} catch (const std::exception& cause) {
    return gltf::exhausted(cause);
}

}  // namespace kachel
