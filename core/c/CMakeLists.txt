# Gives a C project the target hcnn::hcnn:
#
#   set(HCNN_TARGET thumbv7em-none-eabihf)   # leave it out to build for this computer
#   set(HCNN_NO_PASSAGES ON)                 # optional: less code, and no passage models
#   set(HCNN_PARTS index,key-words,clock)    # or instead: only these parts of the engine
#   add_subdirectory(path/to/core/c hcnn)
#   target_link_libraries(firmware PRIVATE hcnn::hcnn)
cmake_minimum_required(VERSION 3.18)
project(hcnn C)

find_program(HCNN_CARGO cargo REQUIRED)
get_filename_component(checkout "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
if(HCNN_TARGET)
  set(options --target "${HCNN_TARGET}")
  set(built "${checkout}/target/c/${HCNN_TARGET}")
elseif(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "Set HCNN_TARGET to the chip's Rust target, such as thumbv7em-none-eabihf")
else()
  set(options "")
  set(built "${checkout}/target/c/host")
endif()
if(HCNN_PARTS)
  list(APPEND options --parts "${HCNN_PARTS}")
  string(APPEND built -lean)
elseif(HCNN_NO_PASSAGES)
  list(APPEND options --no-passages)
  string(APPEND built -no-passages)
endif()

# MSVC's linker knows an archive by its extension.
set(archive "${CMAKE_CURRENT_BINARY_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}hcnn${CMAKE_STATIC_LIBRARY_SUFFIX}")
add_custom_target(hcnn_build
  COMMAND "${HCNN_CARGO}" xtask c-library ${options} --ar "${CMAKE_AR}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}/libhcnn.a" "${archive}"
  BYPRODUCTS "${archive}"
  WORKING_DIRECTORY "${checkout}"
  VERBATIM)

add_library(hcnn STATIC IMPORTED GLOBAL)
set_target_properties(hcnn PROPERTIES
  IMPORTED_LOCATION "${archive}"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include")
add_dependencies(hcnn hcnn_build)
add_library(hcnn::hcnn ALIAS hcnn)
