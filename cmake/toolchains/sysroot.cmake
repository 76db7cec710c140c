# Keeps the build machine's own headers and libraries out of a cross build.
if(NOT IS_DIRECTORY "${KACHEL_SYSROOT}")
  message(FATAL_ERROR "KACHEL_SYSROOT must name the folder with the target's dependencies; scripts/cross makes one.")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES KACHEL_SYSROOT)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

set(ENV{PKG_CONFIG_SYSROOT_DIR} ${KACHEL_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR}
  ${KACHEL_SYSROOT}/usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu/pkgconfig:${KACHEL_SYSROOT}/usr/share/pkgconfig)
