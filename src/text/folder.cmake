find_library(STEMMER_LIBRARY stemmer REQUIRED)
target_link_libraries(pith_internals INTERFACE ${STEMMER_LIBRARY})
