// Needs: base text io
#include "fuzz/readers.h"
#include "io/markup.h"

namespace pith::fuzz {

const Target html_target("html", [](std::string_view input) {
  io::html_charset(input);
  check_document(parse_document(std::string(input), Format::html));
});

}  // namespace pith::fuzz
