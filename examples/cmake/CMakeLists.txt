# telaio as a step of a CMake build. It sees all the sources at once, as one program.
cmake_minimum_required(VERSION 3.16)
project(totals Fortran)
find_package(OpenMP REQUIRED)
find_program(TELAIO telaio REQUIRED)

set(sources totals.f90)
list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/../" OUTPUT_VARIABLE serial)
list(TRANSFORM sources PREPEND "${PROJECT_BINARY_DIR}/threaded/" OUTPUT_VARIABLE threaded)
add_custom_command(OUTPUT ${threaded} DEPENDS ${serial} VERBATIM
  COMMAND "${TELAIO}" parallelize ${serial} -o "${PROJECT_BINARY_DIR}/threaded/")

add_executable(totals ${threaded})
target_link_libraries(totals OpenMP::OpenMP_Fortran)
