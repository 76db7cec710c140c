# kachel_list_calls(OUTPUT) writes one row for each function in the system's EGL and OpenGL ES headers:
#   KACHEL_CALL(name, core_name, result_type, (parameters), (arguments))
# `core_name` is the core function that an extension's does the same as, or else `name` again.

function(kachel_list_calls output)
  find_path(KACHEL_GLES_HEADERS GLES3/gl32.h REQUIRED)
  set(declarations "")
  foreach(header IN ITEMS GLES3/gl32.h GLES2/gl2ext.h EGL/egl.h EGL/eglext.h)
    file(STRINGS ${KACHEL_GLES_HEADERS}/${header} lines REGEX "^(GL_APICALL|EGLAPI) ")
    string(REPLACE "\\;" "" lines "${lines}")
    list(APPEND declarations ${lines})
  endforeach()

  set(rows "")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH "^[A-Z_]+ (.*[^ ]) ?(GL_API|EGLAPI)ENTRY +([A-Za-z0-9_]+) *\\((.*)\\)" _ "${declaration}")
    set(result "${CMAKE_MATCH_1}")
    set(name ${CMAKE_MATCH_3})
    set(parameters "${CMAKE_MATCH_4}")
    if(DEFINED parameters_of_${name})
      continue()
    endif()
    string(REGEX REPLACE "^void$" "" parameters "${parameters}")
    string(REGEX REPLACE "[^,]*[ *]([A-Za-z0-9_]+)(,|$)" "\\1\\2" arguments "${parameters}")
    string(REGEX REPLACE "[^,]+" "x" parameters_of_${name} "(${arguments})")

    # The two exceptions allocate samples that stay on the tile, which the core function does not.
    string(REGEX REPLACE "(ANGLE|APPLE|EXT|KHR|NV|OES)$" "" core ${name})
    if(NOT "${parameters_of_${core}}" STREQUAL "${parameters_of_${name}}"
       OR name MATCHES "^glRenderbufferStorageMultisample(EXT|IMG)$")
      set(core ${name})
    endif()
    string(APPEND rows "KACHEL_CALL(${name}, ${core}, ${result}, (${parameters}), (${arguments}))\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "${rows}" @ONLY)
endfunction()
