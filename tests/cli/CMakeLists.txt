if(KACHEL_BUILD_TOOLS)
  include(${PROJECT_SOURCE_DIR}/cmake/Pytest.cmake)
  kachel_add_pytests(cli cli)
endif()
