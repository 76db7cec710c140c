kachel_add_layer(render
  brdf_table.cpp display.cpp draw_list.cpp engine.cpp gpu_assets.cpp gpu_material.cpp gpu_mesh.cpp lighting.cpp
  motion.cpp pipelines.cpp pool.cpp renderer.cpp resident_scene.cpp settings.cpp shaders.cpp surface_variant.cpp
  surfaces.cpp view.cpp
  passes/bloom.cpp passes/motion_blur.cpp passes/scene_pass.cpp passes/shadows.cpp)
kachel_embed(kachel_render render_shaders
  shaders/background.frag shaders/base_color.glsl shaders/bloom.frag shaders/deform.glsl shaders/depth.frag
  shaders/display_color.glsl shaders/lighting.glsl shaders/material.glsl shaders/motion_blur.frag shaders/shadows.glsl
  shaders/surface.frag shaders/surface.vert shaders/varyings.glsl shaders/velocity.glsl shaders/view.glsl)
