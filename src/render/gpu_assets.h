#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "kachel/asset/environment.h"
#include "render/gpu_material.h"
#include "render/gpu_mesh.h"
#include "render/weak_cache.h"

namespace kachel {

struct GpuEnvironment {
    std::shared_ptr<const Environment> environment;
    Texture texture;
};

/// A pool's copies of assets. Each is uploaded once, and freed when the last that holds it lets go.
class GpuAssets {
public:
    explicit GpuAssets(Device& device) : device_(device) {}

    Result<std::shared_ptr<const GpuMesh>> mesh(const std::shared_ptr<const Geometry>& geometry);
    Result<std::shared_ptr<const GpuMaterial>> material(const Material& material);
    Result<std::shared_ptr<const GpuEnvironment>> environment_cube(
        const std::shared_ptr<const Environment>& environment);
    Result<std::shared_ptr<const GpuEnvironment>> panorama(const std::shared_ptr<const Environment>& environment);
    const std::shared_ptr<const Environment>& default_environment();

    Result<SamplerHandle> sampler(const SamplerDesc& desc);
    Result<SampledTexture> brdf_table();

private:
    Result<std::shared_ptr<const GpuImage>> image(const std::shared_ptr<const Image>& image, ColorEncoding encoding,
                                                  bool mipmapped);

    Device& device_;
    WeakCache<const Geometry*, GpuMesh> meshes_;
    WeakCache<std::tuple<const Image*, ColorEncoding, bool>, GpuImage> images_;
    WeakCache<MaterialKey, GpuMaterial> materials_;
    WeakCache<const Environment*, GpuEnvironment> cubes_;
    WeakCache<const Environment*, GpuEnvironment> panoramas_;
    std::map<std::tuple<Filter, Filter, MipFilter, Wrap, Wrap, std::optional<Compare>>, Sampler> samplers_;
    std::shared_ptr<const Environment> default_environment_;
    Texture brdf_table_;
};

}  // namespace kachel
