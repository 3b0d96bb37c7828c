cmake_minimum_required(VERSION 3.16)

# Only what main needs is built.
set(COMPONENTS main)
include($ENV{IDF_PATH}/tools/cmake/project.cmake)
project(kiosk)
