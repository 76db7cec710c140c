// The workloads on Filament 1.9, which Debian builds for desktop OpenGL only. Nothing is freed: the process just ends.

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <memory>

#include <backend/PixelBufferDescriptor.h>
#include <filament/Camera.h>
#include <filament/Engine.h>
#include <filament/Fence.h>
#include <filament/IndexBuffer.h>
#include <filament/LightManager.h>
#include <filament/Material.h>
#include <filament/MaterialInstance.h>
#include <filament/RenderableManager.h>
#include <filament/Renderer.h>
#include <filament/Scene.h>
#include <filament/Texture.h>
#include <filament/TextureSampler.h>
#include <filament/TransformManager.h>
#include <filament/VertexBuffer.h>
#include <filament/View.h>
#include <filament/Viewport.h>
#include <geometry/SurfaceOrientation.h>
#include <gltfio/AssetLoader.h>
#include <gltfio/ResourceLoader.h>
#include <utils/EntityManager.h>

#include "meter.h"
#include "workloads.h"
#include "x11_window.h"

namespace {

using namespace filament;
using math::float3;
using peers::Workload;

float3 to_vector(peers::Float3 v) {
    return {v.x, v.y, v.z};
}

utils::Entity make_entity() {
    return utils::EntityManager::get().create();
}

/// `Engine::flushAndWait` destroys its fence while the driver's thread may still be signalling it.
void finish_commands(Engine& engine) {
    engine.createFence()->wait(Fence::Mode::FLUSH);
}

/// Uploads are asynchronous, so the bytes stay.
const std::vector<uint8_t>& read_file(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    return *new std::vector<uint8_t>(std::istreambuf_iterator<char>(file), {});
}

template <class T>
backend::BufferDescriptor bytes_of(const std::vector<T>& values) {
    return {values.data(), values.size() * sizeof(T)};
}

/// All meshes share one set of buffers, which saves binding them. Buffers for each of 2,000 overflow a fixed arena.
struct Geometry {
    VertexBuffer* vertices;
    IndexBuffer* indices;
    std::vector<size_t> first_indices;
};

Geometry make_geometry(Engine& engine, const std::vector<peers::Mesh>& meshes) {
    auto& all = *new peers::Mesh;
    auto& indices = *new std::vector<uint32_t>;
    Geometry made{};
    for (const peers::Mesh& mesh : meshes) {
        made.first_indices.push_back(indices.size());
        for (const uint16_t index : mesh.indices) indices.push_back(uint32_t(all.positions.size()) + index);
        all.positions.insert(all.positions.end(), mesh.positions.begin(), mesh.positions.end());
        all.normals.insert(all.normals.end(), mesh.normals.begin(), mesh.normals.end());
        all.uvs.insert(all.uvs.end(), mesh.uvs.begin(), mesh.uvs.end());
    }
    const size_t count = all.positions.size();
    auto& frames = *new std::vector<math::short4>(count);
    geometry::SurfaceOrientation::Builder()
        .vertexCount(count)
        .normals(reinterpret_cast<const float3*>(all.normals.data()))
        .build()
        ->getQuats(frames.data(), count);

    using Type = VertexBuffer::AttributeType;
    VertexBuffer::Builder builder;
    builder.vertexCount(count).bufferCount(all.uvs.empty() ? 2 : 3).attribute(POSITION, 0, Type::FLOAT3);
    builder.attribute(TANGENTS, 1, Type::SHORT4).normalized(TANGENTS);
    if (!all.uvs.empty()) builder.attribute(UV0, 2, Type::FLOAT2);
    made.vertices = builder.build(engine);
    made.vertices->setBufferAt(engine, 0, bytes_of(all.positions));
    made.vertices->setBufferAt(engine, 1, bytes_of(frames));
    if (!all.uvs.empty()) made.vertices->setBufferAt(engine, 2, bytes_of(all.uvs));
    made.indices =
        IndexBuffer::Builder().indexCount(indices.size()).bufferType(IndexBuffer::IndexType::UINT).build(engine);
    made.indices->setBuffer(engine, bytes_of(indices));
    return made;
}

MaterialInstance* make_material(Engine& engine, const Material& kind, const peers::Material& given) {
    MaterialInstance* material = kind.createInstance();
    material->setParameter("color", RgbType::sRGB, to_vector(given.color));
    material->setParameter("roughness", given.roughness);
    material->setParameter("metallic", given.metalness);
    if (given.texture.empty()) return material;

    Texture* texture = Texture::Builder()
                           .width(peers::kTextureSize)
                           .height(peers::kTextureSize)
                           .levels(UINT8_MAX)
                           .format(Texture::InternalFormat::SRGB8_A8)
                           .build(engine);
    texture->setImage(engine, 0,
                      {given.texture.data(), given.texture.size(), Texture::Format::RGBA, Texture::Type::UBYTE});
    texture->generateMipmaps(engine);
    material->setParameter("image", texture,
                           {TextureSampler::MinFilter::LINEAR_MIPMAP_LINEAR, TextureSampler::MagFilter::LINEAR});
    return material;
}

std::vector<TransformManager::Instance> add_objects(Engine& engine, Scene& scene, const Workload& workload) {
    const auto& package =
        read_file(workload.variant == "varied" ? MATERIALS "/textured.filamat" : MATERIALS "/plain.filamat");
    const Material* kind = Material::Builder().package(package.data(), package.size()).build(engine);
    std::vector<MaterialInstance*> materials;
    for (const peers::Material& material : workload.materials)
        materials.push_back(make_material(engine, *kind, material));
    // The command buffer has a fixed size.
    constexpr size_t kBetweenFlushes = 250;
    const Geometry geometry = make_geometry(engine, workload.meshes);

    std::vector<TransformManager::Instance> nodes;
    TransformManager& transforms = engine.getTransformManager();
    for (const peers::Object& object : workload.objects) {
        if (nodes.size() % kBetweenFlushes == 0) finish_commands(engine);
        const peers::Mesh& mesh = workload.meshes[object.mesh];
        const utils::Entity entity = make_entity();
        transforms.create(entity, {}, math::mat4f::translation(to_vector(workload.position(int(nodes.size()), 0))));
        RenderableManager::Builder(1)
            .boundingBox({float3(0), to_vector(mesh.half_extent)})
            .material(0, materials[object.material])
            .castShadows(object.casts_shadow)
            .receiveShadows(workload.scene == 'A')
            .geometry(0, RenderableManager::PrimitiveType::TRIANGLES, geometry.vertices, geometry.indices,
                      geometry.first_indices[object.mesh], mesh.indices.size())
            .build(engine, entity);
        scene.addEntity(entity);
        nodes.push_back(transforms.getInstance(entity));
    }
    return nodes;
}

bool add_model(Engine& engine, Scene& scene, const std::string& path) {
    const auto& file = read_file(path);
    gltfio::AssetLoader* loader = gltfio::AssetLoader::create({&engine, gltfio::createUbershaderLoader(&engine)});
    gltfio::FilamentAsset* asset = loader->createAssetFromBinary(file.data(), uint32_t(file.size()));
    if (!asset) return false;
    (new gltfio::ResourceLoader({&engine, path.c_str(), false, false}))->loadResources(asset);
    scene.addEntities(asset->getEntities(), asset->getEntityCount());
    return true;
}

void add_sun(Engine& engine, Scene& scene, const Workload& workload) {
    const utils::Entity sun = make_entity();
    LightManager::ShadowOptions shadow;
    shadow.mapSize = peers::kShadowMapSize;
    LightManager::Builder(LightManager::Type::DIRECTIONAL)
        .direction(to_vector(workload.light_direction))
        .intensity(100'000)
        .castShadows(workload.scene == 'A')
        .shadowOptions(shadow)
        .build(engine, sun);
    scene.addEntity(sun);
}

View& make_view(Engine& engine, Scene& scene, const Workload& workload) {
    Camera* camera = engine.createCamera(make_entity());
    camera->setProjection(peers::kFieldOfViewDegrees, double(workload.width) / workload.height, workload.z_near,
                          workload.z_far);
    View& view = *engine.createView();
    view.setScene(&scene);
    view.setCamera(camera);
    view.setViewport({0, 0, uint32_t(workload.width), uint32_t(workload.height)});
    view.setAntiAliasing(View::AntiAliasing::NONE);
    view.setSampleCount(uint8_t(workload.samples));
    view.setShadowingEnabled(workload.scene == 'A');
    view.setPostProcessingEnabled(workload.scene != 'B');
    View::BloomOptions bloom;
    bloom.enabled = workload.variant == "bloom";
    view.setBloomOptions(bloom);
    return view;
}

void save_ppm(const char* path, const Workload& workload, const std::vector<uint8_t>& rgba) {
    std::ofstream file(path, std::ios::binary);
    file << "P6 " << workload.width << ' ' << workload.height << " 255\n";
    for (size_t i = 0; i < rgba.size(); i += 4) file.write(reinterpret_cast<const char*>(&rgba[i]), 3);
}

}  // namespace

int main(int argc, char** argv) {
    const std::optional<Workload> parsed = peers::parse_workload(argc, argv);
    // Filament has no instancing, and draws whenever it is called.
    if (!parsed || parsed->variant == "inst" || parsed->motion == "idle") return 2;
    const Workload& workload = *parsed;

    const peers::X11Window window = peers::open_window(workload.width, workload.height);
    Engine& engine = *Engine::create(Engine::Backend::OPENGL);
    SwapChain* chain = engine.createSwapChain(reinterpret_cast<void*>(window.id));
    Renderer& renderer = *engine.createRenderer();
    Renderer::ClearOptions clear;
    clear.clearColor = {0.02F, 0.03F, 0.04F, 1};
    clear.clear = true;
    renderer.setClearOptions(clear);

    Scene& scene = *engine.createScene();
    View& view = make_view(engine, scene, workload);
    add_sun(engine, scene, workload);
    if (workload.scene == 'C' && !add_model(engine, scene, workload.variant)) return 1;
    const auto nodes =
        workload.scene == 'C' ? std::vector<TransformManager::Instance>() : add_objects(engine, scene, workload);

    const char* shot = std::getenv("SHOT");
    std::vector<uint8_t> pixels(shot ? size_t(workload.width) * workload.height * 4 : 0);
    peers::FrameMeter meter;
    int frame = 0;
    do {
        const auto place = [&](int object) {
            engine.getTransformManager().setTransform(
                nodes[object], math::mat4f::translation(to_vector(workload.position(object, frame))));
        };
        view.getCamera().lookAt(to_vector(workload.eye(frame)), to_vector(workload.target(frame)));
        if (workload.motion == "one") place(peers::kMovingObject);
        if (workload.motion == "all") {
            for (int object = 0; object < int(nodes.size()); ++object) place(object);
        }
        renderer.beginFrame(chain);  // Its advice to skip a frame is ignored.
        renderer.render(&view);
        if (shot) {
            renderer.readPixels(0, 0, workload.width, workload.height,
                                {pixels.data(), pixels.size(), Texture::Format::RGBA, Texture::Type::UBYTE});
        }
        renderer.endFrame();
        finish_commands(engine);
        ++frame;
    } while (workload.scene != 'C' && !meter.finished());
    if (workload.scene == 'C') peers::report_first_frame();
    if (shot) save_ppm(shot, workload, pixels);
    std::exit(0);
}
