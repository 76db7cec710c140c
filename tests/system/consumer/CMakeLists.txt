# A user's project. The tests copy it and examples/scene.cpp out of the checkout.
cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

if(KACHEL_URL)
  include(FetchContent)
  FetchContent_Declare(kachel GIT_REPOSITORY ${KACHEL_URL} GIT_TAG main)
  FetchContent_MakeAvailable(kachel)
else()
  find_package(kachel 0.1 REQUIRED)
endif()

add_executable(scene scene.cpp)
target_link_libraries(scene PRIVATE kachel::kachel)
install(TARGETS scene)
