#include <string>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "document/converter.h"
#include "document/document.h"
#include "document/markup.h"
#include "document/pdf/layout.h"
#include "document/plain_text.h"
#include "pith/error.h"

namespace pith::document {
namespace {

constexpr Converter pdftotext = {"pdftotext", "poppler-utils", "PITH_PDF_TIMEOUT",
                                 2 * max_document_bytes};

std::string text_of_pdf(std::string_view bytes) {
  const Conversion layout =
      convert(pdftotext, {"-bbox-layout", "-enc", "UTF-8", "-", "-"}, bytes, "a PDF");
  if (!layout.succeeded) {
    std::string_view rest = std::string_view(layout.messages).substr(0, 1000);
    throw Error(fmt::format("the PDF is damaged or locked (pdftotext: {})", take_line(rest)));
  }
  return text_of_layout(layout.output);
}

}  // namespace

Document parse_pdf(std::string_view bytes) {
  if (bytes.substr(0, 1024).find("%PDF-") == npos) {
    throw Error("this is not a PDF: it does not start with \"%PDF-\"", "set `from` to what it is");
  }
  const Document pages = parse_plain_text(text_of_pdf(bytes));
  if (pages.blocks.empty()) {
    throw Error("the PDF holds no text, so it may be a scan",
                "add text with: ocrmypdf FILE OUT.pdf");
  }
  Document document;
  for (const Block& block : pages.blocks) append_block(document, block.kind, text_of(pages, block));
  return document;
}

}  // namespace pith::document
