cmake_minimum_required(VERSION 3.18)
project(kiosk C)

find_package(hcnn REQUIRED PATHS "${CMAKE_CURRENT_SOURCE_DIR}/../cmake" NO_CMAKE_FIND_ROOT_PATH)

add_executable(kiosk main.c console.c model.c)
target_link_libraries(kiosk PRIVATE hcnn::hcnn)
