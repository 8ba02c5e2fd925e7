# Only their headers: each library is loaded when input needs it.
pkg_check_modules(COMPRESSION REQUIRED zlib libzstd>=1.4 liblzma)
find_path(BZIP2_INCLUDE_DIR bzlib.h REQUIRED)
target_include_directories(pith SYSTEM PRIVATE ${COMPRESSION_INCLUDE_DIRS} ${BZIP2_INCLUDE_DIR})
