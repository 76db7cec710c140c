find_path(KACHEL_EGL_INCLUDE_DIR EGL/egl.h REQUIRED)

kachel_add_layer(platform egl_context.cpp egl_display.cpp egl_image.cpp egl_library.cpp egl_window.cpp shared_library.cpp)
target_include_directories(kachel_platform SYSTEM PUBLIC ${KACHEL_EGL_INCLUDE_DIR})
target_link_libraries(kachel_platform PUBLIC ${CMAKE_DL_LIBS})
add_subdirectory(kms)
