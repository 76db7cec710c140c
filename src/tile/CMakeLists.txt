find_package(nlohmann_json REQUIRED)

# Each writer is an object file of its own, so that a program links only those that it calls.
kachel_add_layer(tile
  baseline.cpp format.cpp frame_log.cpp profile.cpp review.cpp rules.cpp text.cpp traffic.cpp
  writers/digest.cpp writers/json.cpp writers/phrases.cpp writers/sarif.cpp writers/summary.cpp writers/table.cpp)
set_source_files_properties(writers/sarif.cpp PROPERTIES COMPILE_DEFINITIONS KACHEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(kachel_tile PRIVATE nlohmann_json::nlohmann_json)
