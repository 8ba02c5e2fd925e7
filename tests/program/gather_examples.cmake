# Writes to OUTPUT the definition of manual_pages(): PAGES, and a function for each block of C++.
cmake_policy(VERSION 3.22)
set(includes "")
set(entries "")
foreach(page IN LISTS PAGES)
  file(READ ${page} rest)
  string(APPEND entries "{\"${page}\", {\n")
  while(rest MATCHES "\n```cpp\n(.*)")
    set(rest "${CMAKE_MATCH_1}")
    string(FIND "${rest}" "\n```" end)
    string(SUBSTRING "${rest}" 0 ${end} code)
    string(REGEX MATCHALL "#include [^\n]*\n" found "${code}")
    list(APPEND includes ${found})
    string(REGEX REPLACE "#include [^\n]*\n" "" code "${code}")
    if(code MATCHES "int main\\(")
      string(APPEND entries "nullptr,\n")
    else()
      string(APPEND entries "[](const ExampleTexts& texts) {\n"
        "const auto& [text, article, summary, html] = texts;\n{\n${code}\n}},\n")
    endif()
  endwhile()
  string(APPEND entries "}},\n")
endforeach()
list(JOIN includes "" includes)
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include <iostream>
#include "program/manual.h"
@includes@
std::vector<pith::test::Page> pith::test::manual_pages() { return {
@entries@}; }
]])
