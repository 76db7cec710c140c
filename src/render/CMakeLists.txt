kachel_add_layer(render
  batches.cpp culling.cpp instance_buffers.cpp
  brdf_table.cpp display.cpp draw_list.cpp engine.cpp gpu_assets.cpp gpu_material.cpp gpu_mesh.cpp lighting.cpp
  motion.cpp pipelines.cpp pool.cpp renderer.cpp resident_scene.cpp settings.cpp shaders.cpp surface_variant.cpp
  surfaces.cpp view.cpp
  display_impl.cpp output_stage.cpp pacer.cpp resource_pool.cpp streamer.cpp thumbnails.cpp
  outputs/dma_buffer.cpp outputs/headless.cpp outputs/host.cpp outputs/kms.cpp outputs/output.cpp outputs/window.cpp
  passes/bloom.cpp passes/copy.cpp passes/motion_blur.cpp passes/scene_pass.cpp passes/shadows.cpp
  cropped_list.cpp damage.cpp passes/partial_repaint.cpp passes/shadow_fit.cpp)
kachel_embed(kachel_render render_shaders
  shaders/brdf.glsl shaders/tone_map.glsl
  shaders/background.frag shaders/base_color.glsl shaders/bloom.frag shaders/deform.glsl shaders/depth.frag
  shaders/display_color.glsl shaders/lighting.glsl shaders/material.glsl shaders/motion_blur.frag shaders/shadows.glsl
  shaders/surface.frag shaders/surface.vert shaders/varyings.glsl shaders/velocity.glsl shaders/view.glsl
  shaders/copy.frag shaders/panel.glsl shaders/thumbnail.frag)
kachel_embed_bytes(kachel_render brdf_table.bin)
kachel_keep_fast(culling.cpp draw_list.cpp instance_buffers.cpp)
