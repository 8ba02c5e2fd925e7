include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
pith_embed(sentence_weights sentence_weights.json)
