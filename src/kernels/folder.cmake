# Highway's headers alone: its library adds start-up time, and pith does its own dispatch.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
target_include_directories(pith_internals SYSTEM INTERFACE ${HIGHWAY_INCLUDE_DIR})
