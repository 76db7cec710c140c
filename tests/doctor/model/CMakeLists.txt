add_executable(doctor-passes random_program.cpp random_scene.cpp scenarios.cpp ../programs/kit.cpp)
kachel_configure(doctor-passes)
target_compile_options(doctor-passes PRIVATE -O0)
target_include_directories(doctor-passes PRIVATE ../programs)
target_link_libraries(doctor-passes PRIVATE ${KACHEL_EGL} ${KACHEL_GLES})

kachel_add_pytests(doctor.model cli)
add_subdirectory(real_drivers)
