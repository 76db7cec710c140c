kachel_add_tests(base LAYERS base SOURCES base_test.cpp file_test.cpp)
