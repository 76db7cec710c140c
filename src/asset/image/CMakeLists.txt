
kachel_add_layer(image
  environment.cpp halving.cpp image.cpp jpeg_decoder.cpp light_tree.cpp png_decoder.cpp png_encoder.cpp prefilter.cpp
  radiance.cpp studio.cpp)
target_link_libraries(kachel_image PUBLIC JPEG::JPEG PNG::PNG)
kachel_embed_bytes(kachel_image studio_levels.bin)
