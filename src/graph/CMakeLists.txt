kachel_add_layer(graph
  aliasing.cpp compiled_graph.cpp dataflow.cpp declaration.cpp explain.cpp graph.cpp operations.cpp plan.cpp schedule.cpp)
kachel_embed(kachel_graph graph_shaders shaders/reset.frag shaders/reset.glsl shaders/reset.vert)
