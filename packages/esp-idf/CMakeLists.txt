idf_component_register(INCLUDE_DIRS include)

if(NOT CONFIG_IDF_TARGET_ARCH_RISCV)
  set(archive xtensa-${IDF_TARGET}-none-elf)
elseif(CONFIG_SOC_CPU_HAS_FPU)
  set(archive riscv32imafc-unknown-none-elf)
else()
  # The engine uses no atomic instruction, so this also serves the chips that have them.
  set(archive riscv32imc-unknown-none-elf)
endif()
set(archive "${CMAKE_CURRENT_LIST_DIR}/lib/${archive}/libhcnn.a")
if(NOT EXISTS "${archive}")
  message(FATAL_ERROR "This copy of hcnn has no archive for ${IDF_TARGET}. For the ESP32 or ESP32-S3, \
take a release's package. Otherwise choose a RISC-V chip, as with `idf.py set-target esp32c3`.")
endif()

add_prebuilt_library(hcnn_archive "${archive}")
target_link_libraries(${COMPONENT_LIB} INTERFACE hcnn_archive)
