kachel_add_pytests(doctor cli)

kachel_add_tests(shader-facts LAYERS doctor_state SOURCES shader_facts_test.cpp)

kachel_add_tests(random-records LAYERS doctor SOURCES random_records_test.cpp)

add_library(doctor-partial-update MODULE partial_update.cpp)
kachel_configure(doctor-partial-update)
set_target_properties(doctor-partial-update PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_subdirectory(slow)
