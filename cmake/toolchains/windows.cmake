# Windows on x86-64, with Debian's MinGW-w64. KACHEL_SYSROOT names a folder that has the dependencies under usr/.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
# GCC 12's other variant, win32, has no std::thread.
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

include(${CMAKE_CURRENT_LIST_DIR}/sysroot.cmake)
list(APPEND CMAKE_FIND_ROOT_PATH ${KACHEL_SYSROOT}/usr /usr/x86_64-w64-mingw32)

# Unoptimised templates need more sections than a plain COFF object can number.
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
# A program then needs no DLL beside it but ANGLE's.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(ZLIB_USE_STATIC_LIBS ON)
