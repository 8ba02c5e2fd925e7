#include "extract/marking.h"

#include "report/html.h"

namespace pith {
namespace {

/// One document, with `outside(text)` for what is not chosen and `inside(text)` for what is.
template <typename Outside, typename Inside>
std::string rewrite(std::string_view text, std::size_t source, const Extraction& extraction,
                    const Outside& outside, const Inside& inside) {
  std::string result;
  std::size_t done = 0;
  for (const ExtractedSentence& sentence : extraction.sentences) {
    if (!sentence.selected || sentence.source != source) continue;
    result += outside(text.substr(done, sentence.begin - done));
    result += inside(text.substr(sentence.begin, sentence.end - sentence.begin));
    done = sentence.end;
  }
  return result.append(outside(text.substr(done)));
}

}  // namespace

std::string mask_sentences(std::span<const Document> documents, const Extraction& extraction,
                           std::string_view mask) {
  std::string masked;
  for (std::size_t source = 0; source < documents.size(); ++source) {
    if (source > 0) masked += "\n\n";
    masked += rewrite(documents[source].text, source, extraction, std::identity(),
                      [&](std::string_view) { return mask; });
  }
  return masked;
}

std::string extract::highlight_sentences(std::span<const Document> documents,
                                         const Extraction& extraction, std::string_view title,
                                         std::span<const std::string> names) {
  using report::escape_markup;
  const bool cluster = documents.size() > 1;
  std::string html = "<section>\n<h2>" + escape_markup(title) + "</h2>\n<ul>\n";
  for (const ExtractedSentence& sentence : extraction.sentences) {
    if (!sentence.selected) continue;
    html += "<li dir=\"auto\">" + escape_markup(sentence.text);
    if (cluster)
      html += " <span class=\"muted\">" + escape_markup(names[sentence.source]) + "</span>";
    html += "</li>\n";
  }
  html += "</ul>\n";
  for (std::size_t source = 0; source < documents.size(); ++source) {
    html += "<h3>" + (cluster ? escape_markup(names[source]) : "Full text") + "</h3>\n";
    html +=
        "<div class=\"text\" dir=\"auto\">" +
        rewrite(documents[source].text, source, extraction, escape_markup,
                [](std::string_view text) { return "<mark>" + escape_markup(text) + "</mark>"; }) +
        "</div>\n";
  }
  return html + "</section>\n";
}

}  // namespace pith
