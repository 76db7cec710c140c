find_package(CLI11 REQUIRED)

add_executable(kachel-cli
  arguments.cpp camera_rig.cpp demos.cpp info.cpp main.cpp render.cpp stage.cpp terminal.cpp)
kachel_configure(kachel-cli)
set_target_properties(kachel-cli PROPERTIES OUTPUT_NAME kachel)
target_compile_definitions(kachel-cli PRIVATE KACHEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(kachel-cli PRIVATE kachel::kachel CLI11::CLI11 fmt::fmt Threads::Threads)
if(WIN32) # Arguments must arrive in UTF-8.
  target_sources(kachel-cli PRIVATE ${PROJECT_SOURCE_DIR}/cmake/toolchains/utf8.$<IF:$<BOOL:${MINGW}>,rc,manifest>)
endif()
