find_library(KACHEL_EGL EGL REQUIRED)
find_library(KACHEL_GLES GLESv2 REQUIRED)

file(GLOB patients CONFIGURE_DEPENDS programs/*.cpp)
add_executable(doctor-patients ${patients})
kachel_configure(doctor-patients)
target_compile_options(doctor-patients PRIVATE -O0 -g) # Findings name their source lines.
target_link_libraries(doctor-patients PRIVATE ${KACHEL_EGL} ${KACHEL_GLES} Threads::Threads)

include(${PROJECT_SOURCE_DIR}/cmake/Pytest.cmake)
foreach(topic IN ITEMS capture command model page proof rules)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${topic}/CMakeLists.txt)
    add_subdirectory(${topic})
  endif()
endforeach()
