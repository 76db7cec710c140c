# kachel_embed(TARGET NAME FILE...) writes NAME.inc for TARGET to include: one {"name", "text"} row per file.
# Run as a script, this file does the writing.

if(CMAKE_SCRIPT_MODE_FILE)
  set(rows "")
  foreach(path IN LISTS FILES)
    cmake_path(GET path FILENAME name)
    file(READ ${path} text)
    string(APPEND rows "{\"${name}\", R\"glsl(${text})glsl\"},\n")
  endforeach()
  file(WRITE ${OUTPUT} "${rows}")
  return()
endif()

function(kachel_embed target name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} "-DFILES=${files}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# kachel_embed_bytes(TARGET NAME.bin) writes NAME.inc for TARGET to include: the file's bytes, with commas.
function(kachel_embed_bytes target file)
  cmake_path(GET file STEM name)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "${bytes}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
