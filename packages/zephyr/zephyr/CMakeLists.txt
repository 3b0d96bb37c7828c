if(NOT CONFIG_HCNN)
  return()
endif()
if(NOT CONFIG_HCNN_TARGET)
  message(FATAL_ERROR "hcnn has no archive for this processor and float ABI. It runs on Cortex-M and \
RV32IMC. A hard-float ABI also needs Arm's DSP extension, or single precision on RISC-V; without \
those, set CONFIG_FP_SOFTABI=y or CONFIG_FLOAT_HARD=n.")
endif()

zephyr_include_directories(${ZEPHYR_CURRENT_MODULE_DIR}/include)
zephyr_library_import(hcnn_archive ${ZEPHYR_CURRENT_MODULE_DIR}/lib/${CONFIG_HCNN_TARGET}/libhcnn.a)
