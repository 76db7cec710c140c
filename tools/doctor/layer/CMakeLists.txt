# The library that is preloaded into the examined program. It must suit any program, so it brings its own C++ library
# and never a sanitizer's. It is always optimised, because its dlsym relies on a tail call.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kachel-doctor MODULE ${sources}
  ../stream/call.cpp ../stream/frame_clock.cpp ../stream/mailbox.cpp ../stream/orders.cpp
  ../stream/replay_marker.cpp ../stream/ring.cpp)
kachel_configure(kachel-doctor)
set_target_properties(kachel-doctor PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kachel
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(kachel-doctor PRIVATE $<TARGET_PROPERTY:kachel_doctor_stream,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(kachel-doctor PRIVATE -O2 -fno-exceptions -fno-sanitize=all -fno-plt)
target_link_options(kachel-doctor PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-Bsymbolic,--gc-sections,--as-needed,-z,defs)
target_link_libraries(kachel-doctor PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Says where the layer is from the running program, and builds it along with whatever needs it.
add_library(kachel_doctor_layer_path INTERFACE)
add_dependencies(kachel_doctor_layer_path kachel-doctor)
file(RELATIVE_PATH to_library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(kachel_doctor_layer_path INTERFACE
  KACHEL_BUILT_LAYER="../lib/kachel/libkachel-doctor.so"
  KACHEL_INSTALLED_LAYER="${to_library_folder}/kachel/libkachel-doctor.so")
