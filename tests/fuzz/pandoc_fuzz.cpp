// Needs: base text json document records
#include "document/pandoc/latex.h"
#include "document/pandoc/office_xml.h"
#include "document/pandoc/syntax_tree.h"
#include "fuzz/readers.h"

namespace pith::fuzz {

// All that reads a user's bytes before pandoc does, or after it.
const Target pandoc_target("pandoc", [](std::string_view input) {
  document::simplify_office_xml(input);
  if (text::find_invalid_utf8(input) != npos) return;
  document::define_skipped_commands(input);
  std::string formula;
  document::append_formula(formula, input);
  require(text::find_invalid_utf8(formula) == npos, "a formula is UTF-8");
  check_document(document::read_syntax_tree(input, Format::latex));
});

}  // namespace pith::fuzz
