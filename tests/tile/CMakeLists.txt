kachel_add_tests(tile LAYERS base tile
  SOURCES flow_test.cpp frame_log_test.cpp review_test.cpp text_test.cpp traffic_test.cpp)
