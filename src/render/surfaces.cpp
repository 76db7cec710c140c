#include "render/surfaces.h"

namespace kachel {

Result<void> Surfaces::prepare(Pool& pool, const ResidentScene& resident, const PassTraits& traits) {
    resident_ = &resident;
    if (batches_version_ == resident.batches_version() && traits_.fields() == traits.fields()) return {};
    batches_version_ = 0;
    KACHEL_ASSIGN(nearest_, pool.assets().sampler({Sampling::clamped(Filter::Nearest)}));

    // Scenes have far more batches than kinds of batch, and naming a variant is slow.
    std::map<std::string, PipelineHandle> kinds;
    pipelines_.clear();
    for (const ResidentScene::Batch& batch : resident.batches()) {
        const MeshLayout& layout = batch.mesh->layout;
        const MaterialTraits& material = batch.material->traits;
        std::string kind(reinterpret_cast<const char*>(&material), sizeof material);
        for (const auto offset : {layout.normal, layout.tangent, layout.color}) kind += char(offset.has_value());
        for (const auto offset : layout.uvs) kind += char(offset.has_value());
        kind += {char(layout.topology), char(layout.stride), char(layout.morph_stride), char(batch.skinned),
                 char(batch.mirrored)};

        PipelineHandle& pipeline = kinds[kind];
        if (!pipeline && (traits.pass != SurfacePass::Shadow || layout.topology == Topology::Triangles)) {
            const SurfaceVariant variant = surface_variant(traits, layout, material, batch.skinned, batch.mirrored);
            KACHEL_ASSIGN(pipeline, pool.pipelines().get(variant.shaders, variant.state));
        }
        pipelines_.push_back(pipeline);
    }
    batches_version_ = resident.batches_version();
    traits_ = traits;
    return {};
}

void Surfaces::draw(Queue& queue, const DrawList& list, Span<const DrawList::Run> runs, BufferHandle previous) const {
    const GpuMaterial* bound_material = nullptr;
    for (const DrawList::Run& run : runs) {
        if (!pipelines_[run.batch]) continue;
        const ResidentScene::Batch& batch = resident_->batches()[run.batch];
        const GpuMesh& mesh = *batch.mesh;
        queue.set_pipeline(pipelines_[run.batch]);
        if (std::exchange(bound_material, batch.material) != batch.material)
            queue.set_bind_group(kMaterialGroup, batch.material->bindings);
        if (mesh.morphs) queue.set_bind_group(kMeshGroup, {{}, {SampledTexture{mesh.morphs, nearest_}}});
        queue.set_vertex_buffer(PositionStream, mesh.positions);
        queue.set_vertex_buffer(AttributeStream, mesh.attributes);
        queue.set_vertex_buffer(InstanceStream, list.instances(), run.first * sizeof(Instance));
        if (previous) queue.set_vertex_buffer(PreviousStream, previous, run.first * sizeof(Instance));
        if (mesh.indices) {
            queue.set_index_buffer(mesh.indices, mesh.index_type);
            queue.draw_indexed({mesh.count, 0, run.count});
        } else {
            queue.draw({mesh.count, 0, run.count});
        }
    }
}

}  // namespace kachel
