# Only the headers are needed: the libraries are loaded at run time.
set(has_headers OFF)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  find_path(KACHEL_DRM_INCLUDE_DIR xf86drmMode.h)
  find_path(KACHEL_DRM_KERNEL_INCLUDE_DIR drm_fourcc.h PATH_SUFFIXES libdrm)
  find_path(KACHEL_GBM_INCLUDE_DIR gbm.h)
  if(KACHEL_DRM_INCLUDE_DIR AND KACHEL_DRM_KERNEL_INCLUDE_DIR AND KACHEL_GBM_INCLUDE_DIR)
    set(has_headers ON)
  endif()
endif()
option(KACHEL_KMS "Drive screens through Linux's kernel mode setting" ${has_headers})

if(NOT KACHEL_KMS)
  target_sources(kachel_platform PRIVATE unsupported.cpp)
  return()
endif()
if(NOT has_headers)
  message(FATAL_ERROR "KACHEL_KMS needs Linux, and the headers of libdrm and GBM (libdrm-dev and libgbm-dev).")
endif()

target_sources(kachel_platform PRIVATE
  atomic_setter.cpp card.cpp controller.cpp event_thread.cpp framebuffer.cpp gpu.cpp head.cpp kms.cpp legacy_setter.cpp
  libraries.cpp modes.cpp node.cpp pipe.cpp properties.cpp routing.cpp topology.cpp uevents.cpp)
target_include_directories(kachel_platform SYSTEM PUBLIC
  ${KACHEL_DRM_INCLUDE_DIR} ${KACHEL_DRM_KERNEL_INCLUDE_DIR} ${KACHEL_GBM_INCLUDE_DIR})
