idf_component_register(INCLUDE_DIRS include)

if(NOT CONFIG_IDF_TARGET_ARCH_RISCV)
  message(FATAL_ERROR "hcnn has no archive for ${IDF_TARGET}. Choose a RISC-V chip, as with \
`idf.py set-target esp32c3`.")
elseif(CONFIG_SOC_CPU_HAS_FPU)
  set(archive riscv32imafc-unknown-none-elf)
else()
  # The engine uses no atomic instruction, so this also serves the chips that have them.
  set(archive riscv32imc-unknown-none-elf)
endif()

add_prebuilt_library(hcnn_archive "${CMAKE_CURRENT_LIST_DIR}/lib/${archive}/libhcnn.a")
target_link_libraries(${COMPONENT_LIB} INTERFACE hcnn_archive)
