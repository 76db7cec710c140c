set(layers base tile platform geometry image gpu graph scene render)

kachel_add_tests(render
  LAYERS ${layers} gltf test_gpu
  SOURCES
    baked_tables_test.cpp call_counts_test.cpp crowds_test.cpp
    allocations_test.cpp color_test.cpp damage_test.cpp effects_test.cpp frames_test.cpp lighting_test.cpp
    full_size_bloom_test.cpp pacing_test.cpp
    half_floats_test.cpp panels_test.cpp pools_test.cpp random_edits_test.cpp stage.cpp surfaces_test.cpp)

find_program(KACHEL_GLSLANG glslangValidator)
if(KACHEL_GLSLANG)
  kachel_add_tests(shaders LABEL slow LAYERS ${layers} SOURCES shader_variants_test.cpp)
  target_compile_definitions(test-shaders PRIVATE KACHEL_GLSLANG="${KACHEL_GLSLANG}")
else()
  message(WARNING "glslangValidator was not found, so test-shaders is left out")
endif()
