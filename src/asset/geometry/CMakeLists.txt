kachel_add_layer(geometry geometry.cpp normals.cpp shapes.cpp tangents.cpp validate.cpp weld.cpp)
