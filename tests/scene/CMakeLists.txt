kachel_add_tests(scene LAYERS base geometry scene SOURCES animation_test.cpp editing_test.cpp random_edits_test.cpp)
