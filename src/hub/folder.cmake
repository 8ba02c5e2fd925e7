# Only their headers: both are loaded when a download starts, as linking them costs every run 8 ms.
pkg_check_modules(DOWNLOAD REQUIRED libcurl>=7.62 libcrypto>=3)
target_include_directories(pith SYSTEM PRIVATE ${DOWNLOAD_INCLUDE_DIRS})
target_link_libraries(pith_internals INTERFACE ${CMAKE_DL_LIBS})
