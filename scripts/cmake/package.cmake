# `cpack` makes the Debian packages pith and libpith-dev, and a tarball that runs from any folder.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The pith project" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_FILE_NAME pith-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/finish_package.cmake)
set(CPACK_SOURCE_IGNORE_FILES /build/ /\\\\.git/)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME pith)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
  "Writes summaries with T5 and BART models or by choosing key sentences,\n"
  "scores them with ROUGE, and checks them against their sources.")
string(JOIN "" CPACK_DEBIAN_PROGRAM_DESCRIPTION ${CPACK_DEBIAN_PROGRAM_DESCRIPTION})
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see what is loaded only when it is needed, or run, or read.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS
  "libcurl4, libssl3, ca-certificates, zlib1g, libbz2-1.0, liblzma5, libzstd1, poppler-data")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS
  "poppler-utils, pandoc (>= 2.17), libarchive13, libgmime-3.0-0, wordnet-base")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libpith-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The static library, its headers and its CMake package.")
list(TRANSFORM PITH_LINKED_LIBRARIES REPLACE "^icu.*" icu OUTPUT_VARIABLE packages)
list(TRANSFORM packages REPLACE ".+" "lib\\0-dev")
list(REMOVE_DUPLICATES packages)
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "pith (= ${PROJECT_VERSION})" ${packages})

set(CPACK_PITH_SOURCE_DIR ${PROJECT_SOURCE_DIR})
set(CPACK_PITH_OBJDUMP ${CMAKE_OBJDUMP})
include(CPack)
