#include "document/mail/body.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/ascii.h"
#include "base/strings.h"
#include "document/html/page.h"
#include "document/line_shape.h"

namespace pith::document {
namespace {

std::string quote_marks(std::size_t depth) {
  // Each line repeats them, and no reader follows more.
  constexpr std::size_t deepest = 20;
  return depth == 0 ? "" : std::string(std::min(depth, deepest), '>') + ' ';
}

/// Joins the lines that RFC 3676 wraps, which end in a space.
std::string unflow(std::string_view flowed, bool deletes_space) {
  std::string text;
  std::size_t open_depth = npos;  // Of the paragraph that goes on, if one does.
  while (!flowed.empty()) {
    std::string_view line = take_line(flowed);
    const std::size_t depth = std::min(line.find_first_not_of('>'), line.size());
    line.remove_prefix(depth);
    if (line.starts_with(' ')) line.remove_prefix(1);
    const bool starts_signature = line == "-- ";
    if (depth != open_depth || starts_signature || line.empty()) {
      (text += '\n') += quote_marks(depth);
    }
    const bool goes_on = line.ends_with(' ') && !starts_signature;
    text += line.substr(0, line.size() - (goes_on && deletes_space ? 1 : 0));
    open_depth = goes_on ? depth : npos;
  }
  return text;
}

std::string text_of_html(std::string_view html) {
  std::string text;
  const HtmlPage page = read_html_page(html);
  const HtmlPage::Paragraph* previous = nullptr;
  for (const HtmlPage::Paragraph& paragraph : page.paragraphs) {
    if (paragraph.is_hidden) continue;
    // The headers of a quoted message stay together, as they do in plain text.
    if (previous != nullptr &&
        !(starts_with_speaker(previous->text) && starts_with_speaker(paragraph.text))) {
      (text += quote_marks(std::min(previous->quote_depth, paragraph.quote_depth))) += '\n';
    }
    const char* mark = paragraph.kind == BlockKind::list_item ? "- " : "";
    for (std::string_view lines = paragraph.text; !lines.empty();) {
      text += quote_marks(paragraph.quote_depth) + mark;
      (text += take_line(lines)) += '\n';
    }
    previous = &paragraph;
  }
  return text;
}

/// The first is the plainest, and has the sender's own quote marks. But it may only say that the
/// message needs a better mail program.
std::string best_alternative(const MimePart& choices) {
  constexpr std::size_t longest_excuse = 500;
  std::string best;
  for (const MimePart& choice : choices.parts) {
    const std::size_t size = trim(best).size();
    if (size > longest_excuse) break;
    std::string text = body_text(choice);
    if (2 * trim(text).size() > 3 * size) best = std::move(text);
  }
  return best;
}

}  // namespace

std::string body_text(const MimePart& part) {
  if (part.envelope) return {};
  if (part.type == "text/html") return text_of_html(part.text);
  if (part.parts.empty()) return part.is_flowed ? unflow(part.text, part.deletes_space) : part.text;
  if (part.type == "multipart/alternative") return best_alternative(part);
  std::string text;
  for (const MimePart& inner : part.parts) {
    // A file that is shown after the message is still an attachment.
    if (inner.has_file_name && !text.empty()) continue;
    const std::string more = body_text(inner);
    if (!trim(more).empty()) append_part(text, "\n\n", more);
  }
  return text;
}

}  // namespace pith::document
