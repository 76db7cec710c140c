kachel_add_tests(geometry LAYERS base geometry SOURCES geometry_test.cpp shapes_test.cpp)
