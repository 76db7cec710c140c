add_executable(bench-frame frame.cpp)
kachel_configure(bench-frame)
target_link_libraries(bench-frame PRIVATE kachel::kachel)
