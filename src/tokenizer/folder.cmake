find_library(SENTENCEPIECE_LIBRARY sentencepiece REQUIRED)
find_package(simdjson REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
target_include_directories(pith SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(pith_internals INTERFACE
  ${SENTENCEPIECE_LIBRARY} simdjson::simdjson tsl::robin_map)
