# Gives the target hcnn::hcnn, with the archive that suits CMAKE_C_FLAGS. Where the processor's
# flags are set some other way, set HCNN_TARGET to the name of a folder in lib/.
if(TARGET hcnn::hcnn)
  return()
endif()
get_filename_component(_hcnn_root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

set(_hcnn_target "${HCNN_TARGET}")
if(NOT _hcnn_target)
  separate_arguments(_hcnn_flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
  if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILER_ID MATCHES "Clang")
    list(APPEND _hcnn_flags "--target=${CMAKE_C_COMPILER_TARGET}")
  endif()
  execute_process(
    COMMAND "${CMAKE_C_COMPILER}" ${_hcnn_flags} -E -x c "${CMAKE_CURRENT_LIST_DIR}/target.in"
    OUTPUT_VARIABLE _hcnn_preprocessed)
  if(_hcnn_preprocessed MATCHES "HCNN_TARGET \"([^\"]+)\"")
    set(_hcnn_target "${CMAKE_MATCH_1}")
  endif()
endif()

set(_hcnn_archive "${_hcnn_root}/lib/${_hcnn_target}/libhcnn.a")
if(NOT EXISTS "${_hcnn_archive}")
  file(GLOB _hcnn_targets RELATIVE "${_hcnn_root}/lib" "${_hcnn_root}/lib/*")
  list(JOIN _hcnn_targets ", " _hcnn_targets)
  set(hcnn_FOUND FALSE)
  set(hcnn_NOT_FOUND_MESSAGE "hcnn has no archive for this processor and float ABI. Put -mcpu or \
-march in CMAKE_C_FLAGS, or set HCNN_TARGET to one of: ${_hcnn_targets}")
  return()
endif()

add_library(hcnn::hcnn STATIC IMPORTED)
set_target_properties(hcnn::hcnn PROPERTIES
  IMPORTED_LOCATION "${_hcnn_archive}"
  INTERFACE_INCLUDE_DIRECTORIES "${_hcnn_root}/include")
if(_hcnn_target MATCHES "-linux-")
  # Before glibc 2.34, these were libraries of their own.
  set_property(TARGET hcnn::hcnn PROPERTY INTERFACE_LINK_LIBRARIES pthread dl)
endif()
