include(${CMAKE_CURRENT_LIST_DIR}/../embed.cmake)
pith_embed(sentence_weights sentence_weights.json)
