kachel_add_tests(tile LAYERS base tile SOURCES traffic_test.cpp)
