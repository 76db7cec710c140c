#include <algorithm>

#include "gpu/gles/gl.h"
#include "platform/egl_library.h"
#include "stage.h"

namespace kachel::test {
namespace {

bool is_on_gles(const ResourcePool& pool) {
    return pool.device().capabilities().version.rfind("OpenGL ES", 0) == 0;
}

/// Asks the driver itself what exists in a pool's share group.
class GlObjects {
public:
    explicit GlObjects(const ResourcePool& pool) {
        const auto egl = *EglLibrary::load({});
        const auto is_buffer = reinterpret_cast<PFNGLISBUFFERPROC>(egl->GetProcAddress("glIsBuffer"));
        const auto is_texture = reinterpret_cast<PFNGLISTEXTUREPROC>(egl->GetProcAddress("glIsTexture"));
        const auto get = reinterpret_cast<PFNGLGETBUFFERPARAMETERIVPROC>(egl->GetProcAddress("glGetBufferParameteriv"));
        const auto bind = reinterpret_cast<PFNGLBINDBUFFERPROC>(egl->GetProcAddress("glBindBuffer"));
        Queue& queue = pool.device().queue();
        queue.begin_frame().value();
        for (GLuint name = 1; name < kNamesTried; ++name) {
            textures += is_texture(name);
            if (!is_buffer(name)) continue;
            bind(GL_COPY_READ_BUFFER, name);
            get(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &buffer_sizes_.emplace_back());
        }
        bind(GL_COPY_READ_BUFFER, 0);
        queue.end_frame().value();
    }

    size_t copies_of(const Geometry& geometry) const {
        return std::count(buffer_sizes_.begin(), buffer_sizes_.end(),
                          GLint(geometry.data().positions.size() * sizeof(Vec3)));
    }

    int textures = 0;

private:
    static constexpr GLuint kNamesTried = 500;

    std::vector<GLint> buffer_sizes_;
};

int textures_in(const ResourcePool& pool) {
    return is_on_gles(pool) ? GlObjects(pool).textures : int(pool.statistics().textures);
}

/// Its position buffer has a size that no other has.
std::shared_ptr<const Geometry> fingerprinted(int points) {
    GeometryData data{Topology::Points};
    data.positions.resize(points, Vec3(0));
    return *Geometry::create(std::move(data));
}

constexpr ScopeMask kOne = ScopeMask::of({1});
constexpr ScopeMask kTwo = ScopeMask::of({2});

class Scopes : public testing::Test {
protected:
    Scopes() {
        for (size_t i = 0; i < nodes.size(); ++i) nodes[i] = scene.add_mesh(geometries[i], material, {}, root);
        scene.set_scopes(nodes[1], kOne);
        scene.set_scopes(nodes[2], kTwo);
        scene.set_scopes(narrow_camera, kOne);
        narrow.set_camera(narrow_camera);
        wide.set_camera(wide_camera);
    }

    /// Cube, sphere and pyramid in each pool, by the GL objects that exist. The pool must say the same.
    /// Vulkan cannot list its objects, so there the pool's word is taken.
    std::string resident() {
        std::string row;
        for (const ResourcePool& pool : engine.pools()) {
            const auto objects = is_on_gles(pool) ? std::optional<GlObjects>(pool) : std::nullopt;
            if (!row.empty()) row += ' ';
            for (size_t i = 0; i < nodes.size(); ++i) {
                row += std::to_string(objects ? objects->copies_of(*geometries[i])
                                              : size_t{pool.is_resident(scene, nodes[i])});
                EXPECT_EQ(pool.is_resident(scene, nodes[i]), row.back() == '1');
            }
        }
        return row;
    }

    std::array<std::shared_ptr<const Geometry>, 3> geometries{fingerprinted(101), fingerprinted(103),
                                                              fingerprinted(107)};
    Scene scene;
    MaterialId material = scene.add_material({});
    NodeId root = scene.add_node();
    std::array<NodeId, 3> nodes;
    NodeId narrow_camera = scene.add_camera({}, at({0, 0, 5}));
    NodeId wide_camera = scene.add_camera({}, at({0, 0, 5}));
    Engine engine = *Engine::create();
    Display narrow = *engine.create_display({8, 8});
    Display wide = *engine.create_pool()->create_display({8, 8});
};

struct Row {
    bool multi_context;
    ScopeMask mask;
    std::string uploaded;
};

const std::array<Row, 6> kRows{{{true, kOne, "110 110"},
                                {true, kTwo, "000 101"},
                                {true, ScopeMask::all(), "110 111"},
                                {false, kOne, "000 110"},
                                {false, kTwo, "000 101"},
                                {false, ScopeMask::all(), "000 111"}}};

TEST_F(Scopes, TheSixRowsHoldForUploading) {
    engine.activate(wide.pool());
    for (const Row& row : kRows) {
        ASSERT_EQ(resident(), "000 000");
        ASSERT_TRUE(succeeded(engine.upload_all(scene, root, row.mask, row.multi_context)));
        EXPECT_EQ(resident(), row.uploaded);
        ASSERT_TRUE(succeeded(engine.unload_all(scene)));
    }
}

TEST_F(Scopes, TheirMirrorHoldsForUnloading) {
    engine.activate(wide.pool());
    for (const Row& row : kRows) {
        scene.set_scopes(narrow_camera, ScopeMask::all());
        ASSERT_TRUE(succeeded(engine.upload_all(scene)));
        ASSERT_EQ(resident(), "111 111");
        scene.set_scopes(narrow_camera, kOne);
        ASSERT_TRUE(succeeded(engine.unload_all(scene, root, row.mask, row.multi_context)));
        std::string left = row.uploaded;
        for (char& digit : left) digit = digit == ' ' ? ' ' : digit == '0' ? '1' : '0';
        EXPECT_EQ(resident(), left);
    }
}

TEST_F(Scopes, AllThreeMasksMustShareOneScope) {
    scene.set_scopes(narrow_camera, ScopeMask::of({2, 3}));
    scene.set_scopes(nodes[1], ScopeMask::of({1, 3}));
    ASSERT_TRUE(succeeded(engine.upload_all(scene, nodes[1], ScopeMask::of({1, 2}), false)));
    EXPECT_EQ(resident(), "000 000");
}

TEST_F(Scopes, TheFirstPoolIsActiveAtFirst) {
    ASSERT_TRUE(succeeded(engine.upload_all(scene, root, ScopeMask::all(), false)));
    EXPECT_EQ(resident(), "110 000");
}

TEST_F(Scopes, CamerasOfOnePoolCountAsTheirUnionAndAPoolWithNoneGetsNothing) {
    const NodeId other_camera = scene.add_camera({});
    scene.set_scopes(other_camera, kTwo);
    Display other = *engine.create_display({8, 8});
    other.set_camera(other_camera);
    ASSERT_TRUE(succeeded(engine.create_pool()));
    ASSERT_TRUE(succeeded(engine.upload_all(scene)));
    EXPECT_EQ(resident(), "111 111 000");
}

TEST_F(Scopes, AMaskDoesNotPruneChildrenAndOnlyTheSubtreeIsWalked) {
    scene.set_parent(nodes[1], nodes[2]);
    ASSERT_TRUE(succeeded(engine.upload_all(scene, nodes[2], kOne)));
    EXPECT_EQ(resident(), "010 010");
}

TEST_F(Scopes, ASharedMeshStaysUntilBothNodesLetGo) {
    const NodeId twin = scene.add_mesh(geometries[0], material);
    ASSERT_TRUE(succeeded(engine.upload_all(scene)));
    EXPECT_EQ(narrow.pool().statistics().bytes, (101 + 103) * sizeof(Vec3));
    ASSERT_TRUE(succeeded(engine.unload_all(scene, root)));
    if (is_on_gles(narrow.pool())) {
        EXPECT_EQ(GlObjects(narrow.pool()).copies_of(*geometries[0]), 1U);
    }
    EXPECT_EQ(narrow.pool().statistics().meshes, 1U);
    ASSERT_TRUE(succeeded(engine.unload_all(scene, twin)));
    EXPECT_EQ(resident(), "000 000");
    EXPECT_EQ(narrow.pool().statistics().bytes, 0U);
}

TEST_F(Scopes, DrawingUploadsOnlyWhatThatCameraMaySee) {
    scene.set_environment(nullptr);
    scene.set_visible(nodes[0], false);
    ASSERT_TRUE(succeeded(narrow.draw(scene)));
    EXPECT_EQ(resident(), "010 000");
}

using Pools = Stage;

TEST_F(Pools, AManualOneLeavesOutAndCountsWhatItDoesNotHold) {
    const NodeId node = add(unlit(kRed));
    display.pool().set_upload_policy(UploadPolicy::Manual);
    draw();
    EXPECT_TRUE(shows({0, 0}, kBlack));
    EXPECT_EQ(display.pool().statistics().skipped, 1U);

    ASSERT_TRUE(succeeded(engine.upload_all(scene, node)));
    EXPECT_TRUE(draw());
    EXPECT_TRUE(shows({0, 0}, kRed));
    EXPECT_EQ(display.pool().statistics().skipped, 1U);

    ASSERT_TRUE(succeeded(engine.unload_all(scene, node)));
    EXPECT_TRUE(draw());
    EXPECT_TRUE(shows({0, 0}, kBlack));
    EXPECT_FALSE(draw());
}

TEST_F(Pools, DisplaysOfOneUploadEachTextureOnceAndAnotherGetsItsOwn) {
    Display sibling = *engine.create_display({kSide, kSide}, settings);
    Display stranger = *engine.create_pool()->create_display({kSide, kSide}, settings);
    const auto draw_all = [&] {
        draw();
        for (Display* other : {&sibling, &stranger}) {
            ASSERT_TRUE(*other->draw(scene));
            EXPECT_EQ(max_difference(*other->read_pixels(), picture), 0);
        }
    };
    draw_all();
    const int ours_before = textures_in(display.pool());
    const int theirs_before = textures_in(stranger.pool());

    Material material = unlit(kWhite);
    material.base_color_texture = texture_of({1, 1}, {0, 255, 0, 255});
    add(material);
    draw_all();
    EXPECT_TRUE(shows({0, 0}, kGreen));
    EXPECT_EQ(sibling.pool(), display.pool());
    EXPECT_EQ(textures_in(display.pool()), ours_before + 1);
    EXPECT_EQ(textures_in(stranger.pool()), theirs_before + 1);
    EXPECT_EQ(display.pool().statistics().textures, 1U);
}

TEST_F(Pools, LetGoOfASceneThatNoLongerExists) {
    add(unlit(kRed));
    draw();
    ASSERT_EQ(display.pool().statistics().meshes, 1U);
    scene = Scene();
    EXPECT_EQ(display.pool().statistics().meshes, 0U);
}

TEST_F(Pools, AfterPrewarmingNoFrameCompiles) {
    settings.shadows = settings.bloom = settings.motion_blur = true;
    scene.add_light({}, Transform::look_at({1, 1, 1}, Vec3(0)));
    add(matte());
    const std::array hidden{add(translucent(kRed, 0.5F), at({0, 0, 1})), scene.add_model(skinned_square(matte())).root};
    for (const NodeId node : hidden) scene.set_visible(node, false);
    ASSERT_TRUE(succeeded(display.set_settings(settings)));
    ASSERT_TRUE(succeeded(display.prewarm(scene)));
    draw();
    for (const NodeId node : hidden) scene.set_visible(node, true);
    draw();
    EXPECT_EQ(display.statistics().programs_compiled, 0U);
    EXPECT_EQ(max_difference(picture, reference()), 0);

    add(glowing(kBlue));
    draw();
    EXPECT_GT(display.statistics().programs_compiled, 0U);
}

}  // namespace
}  // namespace kachel::test
