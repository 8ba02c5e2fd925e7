find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pith_program ${sources})
add_executable(pith::program ALIAS pith_program)
target_link_libraries(pith_program PRIVATE pith pith_internals CLI11::CLI11)
set_target_properties(pith_program PROPERTIES
  OUTPUT_NAME pith RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
