add_subdirectory(geometry)
add_subdirectory(gltf)
add_subdirectory(image)
