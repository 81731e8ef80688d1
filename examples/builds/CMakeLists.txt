cmake_minimum_required(VERSION 3.16)
project(plate Fortran C)

add_library(plate src/plate.F90 src/edge.c)
target_compile_definitions(plate PRIVATE CELLS=400)
target_include_directories(plate PRIVATE include)
target_link_libraries(plate m)

foreach(program heat cells)
  add_executable(${program} app/${program}.f90)
  target_link_libraries(${program} plate)
endforeach()
