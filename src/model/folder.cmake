# Used as a header alone, to check packed weights as fast as memory delivers them.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(pith_internals SYSTEM INTERFACE ${XXHASH_INCLUDE_DIR})
