find_package(X11 REQUIRED)

add_executable(doctor-window-patients window_patients.cpp ../../programs/kit.cpp)
kachel_configure(doctor-window-patients)
target_compile_options(doctor-window-patients PRIVATE -O0)
target_include_directories(doctor-window-patients PRIVATE ../../programs)
target_link_libraries(doctor-window-patients PRIVATE ${KACHEL_EGL} ${KACHEL_GLES} X11::X11)

kachel_add_pytests(doctor slow)
