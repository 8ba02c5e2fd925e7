# A static library costs nothing at start-up. Debian has none of md4c.
find_library(GUMBO_LIBRARY NAMES libgumbo.a gumbo REQUIRED)
find_path(GUMBO_INCLUDE_DIR gumbo.h REQUIRED)
pkg_check_modules(MD4C REQUIRED IMPORTED_TARGET md4c)
target_include_directories(pith_internals SYSTEM INTERFACE ${GUMBO_INCLUDE_DIR})
target_link_libraries(pith_internals INTERFACE ${GUMBO_LIBRARY} PkgConfig::MD4C)

# Only their headers: GMime is loaded when mail is read, and libarchive for zip archives.
pkg_check_modules(ON_DEMAND REQUIRED gmime-3.0 libarchive)
target_include_directories(pith SYSTEM PRIVATE ${ON_DEMAND_INCLUDE_DIRS})
