# Gives a C project the target hcnn::hcnn:
#
#   set(HCNN_TARGET thumbv7em-none-eabihf)   # leave it out to build for this computer
#   add_subdirectory(path/to/core/c hcnn)
#   target_link_libraries(firmware PRIVATE hcnn::hcnn)
cmake_minimum_required(VERSION 3.18)
project(hcnn C)

find_program(HCNN_CARGO cargo REQUIRED)
get_filename_component(checkout "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
if(HCNN_TARGET)
  set(target_option --target "${HCNN_TARGET}")
  set(built "${checkout}/target/c/${HCNN_TARGET}/libhcnn.a")
elseif(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "Set HCNN_TARGET to the chip's Rust target, such as thumbv7em-none-eabihf")
else()
  set(target_option "")
  set(built "${checkout}/target/c/host/libhcnn.a")
endif()

set(archive "${CMAKE_CURRENT_BINARY_DIR}/libhcnn.a")
add_custom_target(hcnn_build
  COMMAND "${HCNN_CARGO}" xtask c-library ${target_option} --ar "${CMAKE_AR}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}" "${archive}"
  BYPRODUCTS "${archive}"
  WORKING_DIRECTORY "${checkout}"
  VERBATIM)

add_library(hcnn STATIC IMPORTED GLOBAL)
set_target_properties(hcnn PROPERTIES
  IMPORTED_LOCATION "${archive}"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include")
add_dependencies(hcnn hcnn_build)
add_library(hcnn::hcnn ALIAS hcnn)
