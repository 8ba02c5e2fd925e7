#include "records/read_document.h"

#include <utility>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "document/conversation/conversation.h"
#include "document/html/fragment.h"
#include "document/mail/mail.h"
#include "document/markup.h"
#include "document/pandoc/pandoc.h"
#include "document/parts.h"
#include "document/plain_text.h"
#include "document/table_prose.h"
#include "pith/records.h"
#include "records/format.h"
#include "text/encoding.h"

namespace pith {
namespace {

Document read_blocks(std::string content, Format format) {
  if (content.size() > max_document_bytes) {
    throw Error(fmt::format("the document is larger than the limit of {} MiB",
                            max_document_bytes / mebibyte));
  }
  if (format == Format::automatic) format = records::format_of_start(content);
  if (format == Format::pdf) return document::parse_pdf(content);
  if (format == Format::mail) return document::parse_mail(content);
  if (format == Format::mhtml) return document::parse_mhtml(content);
  if (records::is_binary(format)) return document::parse_with_pandoc(content, format);
  if (const std::size_t invalid = format == Format::html ? document::find_invalid_html(content)
                                                         : text::find_invalid_utf8(content);
      invalid != npos) {
    throw Error(fmt::format("the text is not valid UTF-8 at byte {}", invalid + 1));
  }
  switch (format) {
    case Format::text:
      return document::parse_plain_text(std::move(content), document::TextKind::any);
    case Format::markdown:
      return document::parse_markdown(content);
    case Format::html:
      return document::parse_html(content);
    case Format::subtitles:
      return document::parse_subtitles(content);
    case Format::rst:
    case Format::latex:
      return document::parse_with_pandoc(content, format);
    default:
      throw Error("lines and records hold many documents; expected one");
  }
}

Document finished(Document document, Format format) {
  document::lift_prose_from_tables(document);
  if (format != Format::text) document::find_turns(document);
  document::mark_parts(document);
  return document;
}

}  // namespace

Document parse_document(std::string content, Format format) {
  return finished(read_blocks(std::move(content), format), format);
}

Document records::parse_field(std::string text) {
  std::optional<Document> html = document::parse_if_html(text);
  return html ? finished(std::move(*html), Format::html) : parse_document(std::move(text));
}

Document read_document(const std::filesystem::path& path, const ReadOptions& options) {
  InputOptions input;
  static_cast<ReadOptions&>(input) = options;
  const std::optional<Record> record = RecordReader({path.string()}, input).next();
  std::error_code unknown;
  if (!record || record->kind() != Record::Kind::document ||
      std::filesystem::is_directory(path, unknown)) {
    throw Error(fmt::format("{}: holds many documents; expected one", path.string()));
  }
  return std::move(record->documents().front());
}

}  // namespace pith
