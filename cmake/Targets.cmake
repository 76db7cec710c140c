# How Kachel's own targets are compiled.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  find_program(KACHEL_CCACHE ccache)
  if(KACHEL_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${KACHEL_CCACHE})
  endif()
endif()

function(kachel_configure target)
  target_compile_features(${target} PUBLIC cxx_std_17)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -fno-math-errno
      $<$<BOOL:${KACHEL_WERROR}>:-Werror>)
  endif()
endfunction()

# One object library per layer of docs/architecture.md. A layer's tests link only it and those below it.
function(kachel_add_layer name)
  add_library(kachel_${name} OBJECT ${ARGN})
  kachel_configure(kachel_${name})
  set_target_properties(kachel_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(kachel_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  target_include_directories(kachel_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(kachel_${name} PUBLIC glm::glm fmt::fmt Threads::Threads)
endfunction()

# Sources with a loop over every object of a frame stay fast in a build for size.
function(kachel_keep_fast)
  if(NOT MSVC)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:MinSizeRel>:-O3>)
  endif()
endfunction()
