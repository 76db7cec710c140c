#include "render/renderer.h"

namespace kachel {

void Renderer::set_settings(const RenderSettings& settings) {
    const auto shape = [](const RenderSettings& s) {
        return std::tie(s.samples, s.background, s.background_color, s.bloom, s.motion_blur);
    };
    if (settings == settings_) return;
    if (shape(settings) != shape(settings_)) graph_output_ = {};
    if (!settings.motion_blur) history_ = {};
    settings_ = settings;
    invalidate();
}

bool Renderer::look(const SceneState& scene, const View& view) {
    Device& device = pool_.device();
    view_ = view;
    lighting_.gather(scene, view, settings_.shadows, device.log());
    draws_shadows_ =
        shadows_.aim(scene, lighting_.shadow_casters(), view.scopes, settings_.shadow_map_size, device.capabilities());
    if (!drawn_ || draws_shadows_ || history_.was_moving() ||
        !device.capabilities().optimizations.has(Optimization::FrameSkipping)) {
        return true;
    }
    if (view.view_projection != drawn_->view.view_projection || view.scopes != drawn_->view.scopes ||
        std::max(scene.structure_version, scene.lighting_version) > drawn_->version ||
        scene.changes.any_since(drawn_->version, [&](const Bounds& box) { return view.frustum.touches(box); })) {
        return true;
    }
    drawn_->version = scene.version;
    if (settings_.motion_blur) history_.remember(scene, view, false);
    return false;
}

Vec4 Renderer::background() const {
    switch (settings_.background) {
        case Background::Color: return {settings_.background_color, 1};
        case Background::Environment: return {0, 0, 0, 1};
        case Background::Transparent: break;
    }
    return Vec4(0);
}

Result<void> Renderer::build_graph(TextureHandle output) {
    Device& device = pool_.device();
    const TextureDesc desc = device.describe(output);
    const int samples = std::min(settings_.samples, device.capabilities().max_samples);
    const ClearValue clear{background()};
    graph_.reset();
    if (std::exchange(size_, desc.size) != desc.size) history_ = {};  // Another aspect ratio is not motion.

    Graph graph;
    const TargetId presented = graph.import(
        {output}, desc, {Contents::Undefined, Contents::Valid, settings_.motion_blur ? 1 : samples, clear});
    const TargetId sharp =
        settings_.motion_blur ? graph.create({"sharp picture", size_, Format::SRGB8_A8, samples, clear}) : presented;
    std::optional<TargetId> shadow_map;
    if (shadows_.texture()) shadow_map = graph.import({shadows_.texture()}, device.describe(shadows_.texture()));

    if (settings_.motion_blur) motion_blur_.declare_velocity(graph, size_);
    std::optional<TargetId> bloom;
    if (settings_.bloom) {
        KACHEL_ASSIGN(bloom, bloom_.declare(graph, pool_, size_, shadow_map));
    }
    main_.declare(graph, "main", sharp, shadow_map, bloom);
    if (settings_.motion_blur) KACHEL_TRY(motion_blur_.declare_blur(graph, pool_, sharp, presented));

    KACHEL_ASSIGN(graph_, CompiledGraph::compile(device, std::move(graph)));
    graph_output_ = output;
    return {};
}

Result<void> Renderer::bind_view(Queue& queue, const SceneState& scene) {
    ViewUniforms uniforms{view_.view_projection, history_.previous_view_projection(view_),
                          view_.orthographic ? Vec4(-view_.forward, 0) : Vec4(view_.eye, 1), view_.sky_axes};
    uniforms.exposure = settings_.exposure;
    uniforms.bloom_strength = settings_.bloom_strength;
    uniforms.background = background();
    uniforms.velocity_scale = MotionBlur::velocity_scale(size_, settings_.shutter);

    BindGroup& bindings = frame_.view_bindings = {};
    const Span<const Vec4> previous_poses = history_.previous_poses(scene);
    uniforms.previous_poses = int32_t(previous_poses.size());
    KACHEL_ASSIGN(bindings.textures[PoseSlot].texture, poses_.update(pool_.device(), queue, scene, previous_poses));
    KACHEL_ASSIGN(bindings.textures[PoseSlot].sampler, pool_.assets().sampler({Sampling::clamped(Filter::Nearest)}));

    frame_.traits.tone_map = settings_.tone_map;
    KACHEL_TRY(lighting_.bind(pool_.assets(), queue, scene, settings_.background == Background::Environment,
                              frame_.traits, uniforms, bindings));
    frame_.shows_panorama = bool(bindings.textures[PanoramaSlot].texture);
    KACHEL_TRY(shadows_.bind(pool_, queue, uniforms, bindings));
    bindings.uniforms[ViewSlot] = queue.push_uniforms(uniforms);
    return {};
}

Result<void> Renderer::record(Queue& queue, const SceneState& scene, ResidentScene& resident, TextureHandle output) {
    Device& device = pool_.device();
    drawn_.reset();
    drew_shadows_ = false;
    KACHEL_TRY(resident.update(pool_.assets(), scene, view_.scopes));
    frame_.resident = &resident;
    KACHEL_ASSIGN(const bool new_shadow_map, shadows_.allocate(device));
    if (new_shadow_map) graph_output_ = {};
    if (graph_output_ != output) KACHEL_TRY(build_graph(output));

    // Every upload comes before the first pass, so that none splits one.
    KACHEL_TRY(bind_view(queue, scene));
    KACHEL_TRY(frame_.list.update(device, queue, scene, resident, view_));
    if (draws_shadows_) KACHEL_TRY(shadows_.prepare(pool_, queue, scene, frame_));
    if (settings_.bloom) KACHEL_TRY(bloom_.prepare(pool_));
    if (settings_.motion_blur) {
        KACHEL_ASSIGN(frame_.previous_instances, history_.previous_instances(device, queue, scene, frame_.list));
        KACHEL_TRY(motion_blur_.prepare(pool_));
    }
    KACHEL_TRY(main_.prepare(pool_));

    if (draws_shadows_) shadows_.graph().run(queue);
    drew_shadows_ = draws_shadows_;
    graph_->run(queue);
    return {};
}

void Renderer::finish(const SceneState& scene) {
    drawn_ = {scene.version, view_};
    if (draws_shadows_) shadows_.mark_drawn(scene);
    if (settings_.motion_blur) history_.remember(scene, view_, true);
}

std::vector<const CompiledGraph*> Renderer::graphs() const {
    std::vector<const CompiledGraph*> ran;
    if (drew_shadows_) ran.push_back(&shadows_.graph());
    if (graph_) ran.push_back(&*graph_);
    return ran;
}

}  // namespace kachel
