find_library(KACHEL_EGL EGL REQUIRED)
find_library(KACHEL_GLES GLESv2 REQUIRED)

add_executable(bench-doctor-workload workload.cpp)
kachel_configure(bench-doctor-workload)
target_link_libraries(bench-doctor-workload PRIVATE ${KACHEL_EGL} ${KACHEL_GLES})

add_executable(bench-doctor main.cpp)
kachel_configure(bench-doctor)
target_compile_definitions(bench-doctor PRIVATE WORKLOAD="$<TARGET_FILE:bench-doctor-workload>")
target_link_libraries(bench-doctor PRIVATE kachel_doctor fmt::fmt)
add_dependencies(bench-doctor bench-doctor-workload)
