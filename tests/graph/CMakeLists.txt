kachel_add_tests(graph LAYERS base tile platform gpu graph test_gpu
  SOURCES plan_test.cpp random_graph.cpp run_test.cpp simulation_test.cpp)
