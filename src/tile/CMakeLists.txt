find_package(nlohmann_json REQUIRED)

kachel_add_layer(tile format.cpp frame_log.cpp profile.cpp report.cpp rules.cpp traffic.cpp)
target_link_libraries(kachel_tile PRIVATE nlohmann_json::nlohmann_json)
