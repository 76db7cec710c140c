find_package(GTest REQUIRED)
include(GoogleTest)

add_library(kachel_test_support STATIC support/files.cpp)
kachel_configure(kachel_test_support)
target_include_directories(kachel_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(kachel_test_support PUBLIC GTest::gmock GTest::gtest_main)

# kachel_add_tests(NAME LAYERS layer... SOURCES file...) makes the program test-NAME.
function(kachel_add_tests name)
  cmake_parse_arguments(arg "" "" "LAYERS;SOURCES" ${ARGN})
  list(TRANSFORM arg_LAYERS PREPEND kachel_)
  add_executable(test-${name} ${arg_SOURCES})
  kachel_configure(test-${name})
  # Tests spend their time in the library; not optimising them halves the build.
  target_compile_options(test-${name} PRIVATE -O0)
  target_link_libraries(test-${name} PRIVATE ${arg_LAYERS} kachel_test_support)
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS unit)
endfunction()

add_subdirectory(base)
add_subdirectory(asset/geometry)
add_subdirectory(asset/gltf)
add_subdirectory(asset/image)
