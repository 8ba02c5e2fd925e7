include_guard(GLOBAL)

# pith_embed(NAME FILE...) compiles text files, joined in order, into the library:
# <embedded/NAME.h> defines the std::string_view pith::embedded::NAME.
# A path is absolute or relative to data/.
function(pith_embed name)
  set(text "")
  foreach(path IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/data)
    file(READ ${path} part)
    string(APPEND text "${part}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  set(folder ${PROJECT_BINARY_DIR}/generated)
  file(CONFIGURE OUTPUT ${folder}/embedded/${name}.h @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace pith::embedded {
inline constexpr char @name@_bytes[] = R"embedded(@text@)embedded";
inline constexpr std::string_view @name@(@name@_bytes, sizeof @name@_bytes - 1);
}
]])
  target_include_directories(pith SYSTEM PRIVATE ${folder})
endfunction()
