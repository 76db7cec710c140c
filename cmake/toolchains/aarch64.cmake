# Linux on 64-bit Arm, with Debian's cross compiler. KACHEL_SYSROOT names a folder of unpacked arm64 packages.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

include(${CMAKE_CURRENT_LIST_DIR}/sysroot.cmake)
set(CMAKE_SYSROOT ${KACHEL_SYSROOT})

# The oldest 64-bit core that boards still ship with, so that a newer instruction would fault.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a53 -L ${KACHEL_SYSROOT})
