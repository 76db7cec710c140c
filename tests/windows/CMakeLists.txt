if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(SDL2 2.26 CONFIG QUIET)
find_package(X11 QUIET)
if(NOT SDL2_FOUND OR NOT X11_FOUND OR NOT KACHEL_SDL2 OR NOT KACHEL_BUILD_EXAMPLES)
  message(STATUS "The tests of windows are left out: they need SDL2, Xlib, the command and the examples")
  return()
endif()

add_executable(window-puppet puppet.cpp)
kachel_configure(window-puppet)
target_compile_options(window-puppet PRIVATE -O0)
target_link_libraries(window-puppet PRIVATE kachel::kachel SDL2::SDL2 X11::X11)

add_library(egl-without-srgb MODULE egl_without_srgb.cpp)
kachel_configure(egl-without-srgb)
target_include_directories(egl-without-srgb SYSTEM PRIVATE ${KACHEL_EGL_INCLUDE_DIR})
target_link_libraries(egl-without-srgb PRIVATE -Wl,--no-as-needed EGL ${CMAKE_DL_LIBS})

include(${PROJECT_SOURCE_DIR}/cmake/Pytest.cmake)
kachel_add_pytests(windows slow)
