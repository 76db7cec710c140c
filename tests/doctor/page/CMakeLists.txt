add_executable(sample-reports sample_reports.cpp)
kachel_configure(sample-reports)
target_link_libraries(sample-reports PRIVATE kachel_base kachel_tile)

kachel_add_pytests(doctor.page slow)
