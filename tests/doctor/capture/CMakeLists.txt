add_executable(doctor-records records.cpp)
kachel_configure(doctor-records)
target_link_libraries(doctor-records PRIVATE kachel_doctor_capture)
