# Builds the libFuzzer program of the target PITH_FUZZ, for scripts/fuzz. The library is cut down to
# what the target's "// Needs:" line names: folders of src/, or files without their ".cpp".
set(fuzzed ${CMAKE_CURRENT_LIST_DIR}/${PITH_FUZZ}_fuzz.cpp)
file(STRINGS ${fuzzed} needs REGEX "^// Needs: " LIMIT_COUNT 1)
string(REPLACE "// Needs: " "" needs "${needs}")
string(REPLACE " " "|" needs "${needs}")
get_target_property(sources pith SOURCES)
list(FILTER sources INCLUDE REGEX "/src/(${needs})[/.]")
set_target_properties(pith PROPERTIES SOURCES "${sources}")

add_executable(fuzz_${PITH_FUZZ} ${fuzzed} ${CMAKE_CURRENT_LIST_DIR}/target.cpp)
target_include_directories(fuzz_${PITH_FUZZ} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_${PITH_FUZZ} PRIVATE pith pith_internals)
target_link_options(fuzz_${PITH_FUZZ} PRIVATE -fsanitize=fuzzer)
