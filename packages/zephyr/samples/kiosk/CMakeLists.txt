cmake_minimum_required(VERSION 3.20)

# Not needed once your west manifest lists the module.
get_filename_component(hcnn ${CMAKE_CURRENT_SOURCE_DIR}/../.. ABSOLUTE)
list(APPEND EXTRA_ZEPHYR_MODULES ${hcnn})

find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(kiosk)

target_sources(app PRIVATE src/main.c src/console.c src/model.c)
