find_package(nlohmann_json 3.9 REQUIRED)

kachel_add_layer(gltf
  accessor.cpp accessors.cpp animations.cpp attachments.cpp buffers.cpp compatibility.cpp container.cpp gltf.cpp
  hierarchy.cpp influences.cpp jobs.cpp json.cpp json_tree.cpp locate.cpp materials.cpp meshes.cpp nodes.cpp
  primitive.cpp printable.cpp skins.cpp textures.cpp uri.cpp)
# Header-only, and included by json_tree.cpp alone: users of the installed library do not need it.
target_link_libraries(kachel_gltf PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
