# What `cmake --install` puts in place. Every installed file finds the others by relative paths, so the prefix can move.

option(KACHEL_INSTALL "Add Kachel's files to the installation" ${PROJECT_IS_TOP_LEVEL})
if(NOT KACHEL_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)

get_target_property(library_type kachel TYPE)
string(COMPARE EQUAL ${library_type} STATIC_LIBRARY is_static)

function(kachel_install_cmake_package)
  set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/kachel)
  configure_package_config_file(cmake/kachelConfig.cmake.in package/kachelConfig.cmake INSTALL_DESTINATION ${folder})
  # Before 1.0, a minor version may break its users.
  write_basic_package_version_file(package/kachelConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(EXPORT kachelTargets NAMESPACE kachel:: DESTINATION ${folder})
  install(FILES ${PROJECT_BINARY_DIR}/package/kachelConfig.cmake ${PROJECT_BINARY_DIR}/package/kachelConfigVersion.cmake
    DESTINATION ${folder})
endfunction()

function(kachel_install_pkg_config)
  file(RELATIVE_PATH to_include_folder ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  set(requires glm)
  set(libs -lkachel)
  if(is_static)
    # Not in the private fields: those need --static, which would also ask for the dependencies' own dependencies.
    list(APPEND requires fmt libjpeg libpng zlib)
    list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_libs)
    list(APPEND libs -pthread ${dl_libs})
  endif()
  list(JOIN requires " " requires)
  list(JOIN libs " " libs)
  configure_file(cmake/kachel.pc.in package/kachel.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/kachel.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

function(kachel_install_command)
  if(NOT is_static)
    file(RELATIVE_PATH to_library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET kachel-cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_library_folder})
  endif()
  install(TARGETS kachel-cli)
  if(KACHEL_DOCTOR)
    install(TARGETS kachel-doctor LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/kachel)
  endif()
endfunction()

install(TARGETS kachel EXPORT kachelTargets)
install(DIRECTORY include/kachel TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY docs/ TYPE DOC)
kachel_install_cmake_package()
kachel_install_pkg_config()
if(KACHEL_BUILD_TOOLS)
  kachel_install_command()
endif()
