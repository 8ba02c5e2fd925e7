// bench_blocks FILE... prints each document's blocks as one line of JSON, or its error.

#include <array>
#include <exception>

#include <fmt/format.h>

#include "document/document.h"
#include "json/writer.h"
#include "pith/error.h"

namespace {

constexpr std::array kinds = {"prose", "list_item", "cue", "heading", "code", "table"};
constexpr std::array parts = {"body",      "header",  "signature", "notice",
                              "quotation", "caption", "note",      "references"};

void write_blocks(pith::JsonWriter& json, const pith::Document& document) {
  json.key("blocks").begin_array();
  for (const pith::Block& block : document.blocks) {
    json.begin_object()
        .field("kind", kinds.at(static_cast<std::size_t>(block.kind)))
        .field("part", parts.at(static_cast<std::size_t>(block.part)))
        .field("level", int{block.level})
        .field("text", pith::document::text_of(document, block))
        .end_object();
  }
  json.end_array();
}

}  // namespace

int main(int argc, char** argv) try {
  for (int index = 1; index < argc; ++index) {
    pith::JsonWriter json;
    json.begin_object().field("file", argv[index]);
    try {
      write_blocks(json, pith::read_document(argv[index]));
    } catch (const pith::Error& error) {
      json.field("error", error.what());
    }
    fmt::print("{}\n", json.end_object().take());
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
