# The workloads on other engines. A project of its own, so that Kachel's build never needs them, and so that it can be
# configured once for each Qt. Each program is built if its engine is found.
cmake_minimum_required(VERSION 3.21)
project(kachel-peers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra)

add_library(workloads STATIC meter.cpp workloads.cpp)
target_include_directories(workloads PUBLIC .)

find_package(Qt6 QUIET COMPONENTS Quick Quick3D)
if(Qt6Quick3D_FOUND)
  add_executable(peer-qt qt/main.cpp qt/stage.cpp)
  qt_add_resources(peer-qt qml PREFIX / BASE qt FILES qt/Bloom.qml qt/Glow.qml qt/Gltf.qml qt/Stage.qml)
  target_link_libraries(peer-qt PRIVATE workloads Qt6::Quick Qt6::Quick3D)
endif()
