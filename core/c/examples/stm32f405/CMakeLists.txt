# mkdir build && trainer export --format c -o build/model.c
# cmake -S core/c/examples/stm32f405 -B build && cmake --build build
cmake_minimum_required(VERSION 3.18)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os")
project(firmware C)

set(HCNN_TARGET thumbv7em-none-eabihf)
add_subdirectory(../.. hcnn)

add_executable(firmware main.c board.c ../ask.c "${CMAKE_BINARY_DIR}/model.c")
target_include_directories(firmware PRIVATE .. "${CMAKE_BINARY_DIR}")
target_compile_options(firmware PRIVATE -Wall -Wextra -Werror)
target_link_libraries(firmware PRIVATE hcnn::hcnn)
target_link_options(firmware PRIVATE
  -nostartfiles --specs=nosys.specs -Wl,--gc-sections "-T${CMAKE_CURRENT_SOURCE_DIR}/link.ld")
