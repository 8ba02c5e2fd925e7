#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "base/strings.h"
#include "document/converter.h"
#include "document/markup.h"
#include "document/pdf/furniture.h"
#include "document/pdf/paragraphs.h"
#include "pith/error.h"

namespace pith::document {
namespace {

constexpr Converter pdftotext = {"pdftotext", "poppler-utils", "PITH_PDF_TIMEOUT",
                                 2 * max_document_bytes};

/// The first line of `messages` that has `words`, or nothing.
std::string_view message_with(std::string_view messages, std::string_view words) {
  while (!messages.empty()) {
    const std::string_view line = take_line(messages);
    if (line.find(words) != npos) return line.substr(0, 200);
  }
  return {};
}

/// pdftotext succeeds even if it has had to skip text, and only says so in a warning.
void refuse_lost_text(std::string_view messages) {
  for (const std::string_view words : {"Missing language pack", "CMap file for"}) {
    const std::string_view cause = message_with(messages, words);
    if (cause.empty() || messages.find("No font in") == npos) continue;
    throw Error(
        fmt::format("some of the PDF's text cannot be read (pdftotext: {})", cause),
        "install poppler-data, which has the fonts' tables for Chinese, Japanese and Korean");
  }
  // Tj and TJ are the operators that draw text.
  for (const std::string_view words : {"No font in", "in flate stream", "Tj", "TJ"}) {
    const std::string_view cause = message_with(messages, words);
    if (cause.empty()) continue;
    throw Error(
        fmt::format("the PDF is damaged, and some of its text is lost (pdftotext: {})", cause),
        "to go on without that text, use: pdftotext FILE");
  }
}

std::string layout_of(std::string_view bytes) {
  Conversion layout =
      convert(pdftotext, {"-bbox-layout", "-enc", "UTF-8", "-", "-"}, bytes, "a PDF");
  if (!layout.succeeded) {
    throw Error(fmt::format("the PDF is damaged or locked (pdftotext: {})",
                            message_with(layout.messages, "")));
  }
  refuse_lost_text(layout.messages);
  return std::move(layout.output);
}

}  // namespace

Document parse_pdf_layout(std::string_view layout) {
  std::vector<pdf::Page> pages = pdf::read_layout(layout);
  pdf::remove_furniture(pages);
  std::vector<pdf::Column> columns;
  std::string turned;
  for (std::size_t number = 0; number < pages.size(); ++number) {
    for (const std::string& line : pages[number].turned_lines) append_part(turned, "\n", line);
    pdf::find_columns(std::move(pages[number]), number, columns);
  }
  std::vector<pdf::Paragraph> paragraphs = pdf::find_paragraphs(columns);
  pdf::classify(paragraphs);
  Document document = pdf::document_of(pdf::join_cut_paragraphs(std::move(paragraphs)));
  append_block(document, BlockKind::table, turned, Part::caption);
  if (document.blocks.empty()) {
    throw Error("the PDF holds no text, so it may be a scan",
                "add text with: ocrmypdf FILE OUT.pdf");
  }
  return document;
}

Document parse_pdf(std::string_view bytes) {
  if (bytes.substr(0, 1024).find("%PDF-") == npos) {
    throw Error("this is not a PDF: it does not start with \"%PDF-\"", "set `from` to what it is");
  }
  return parse_pdf_layout(layout_of(bytes));
}

}  // namespace pith::document
