find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

kachel_add_layer(image halving.cpp image.cpp jpeg_decoder.cpp png_decoder.cpp png_encoder.cpp)
target_link_libraries(kachel_image PUBLIC JPEG::JPEG PNG::PNG)
