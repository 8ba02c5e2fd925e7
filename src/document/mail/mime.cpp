#include "document/mail/mime.h"

#include <memory>
#include <mutex>
#include <utility>

#include <fmt/format.h>
#include <gmime/gmime.h>
#include <unicode/unistr.h>

#include "base/ascii.h"
#include "base/failure.h"
#include "base/limits.h"
#include "base/shared_library.h"
#include "document/document.h"
#include "document/markup.h"
#include "text/encoding.h"

#define GMIME(name) PITH_FUNCTION(gmime(), name)

namespace pith::document {
namespace {

const SharedLibrary& gmime() {
  static const SharedLibrary library = [] {
    SharedLibrary loaded("libgmime-3.0", 0, "read mail", "GMime 3");
    PITH_FUNCTION(loaded, g_mime_init)();
    return loaded;
  }();
  return library;
}

template <typename Object>
auto owned(Object* object) {
  return std::unique_ptr<Object, decltype(&g_object_unref)>(object, GMIME(g_object_unref));
}

/// GObject's checked cast, whose macros would need the library to be linked.
template <typename Derived>
Derived* cast(GMimeObject* object, GType (*type)()) {
  auto* instance = reinterpret_cast<GTypeInstance*>(object);
  return GMIME(g_type_check_instance_is_a)(instance, type()) != 0
             ? reinterpret_cast<Derived*>(object)
             : nullptr;
}

std::string_view view(const char* text) {
  return text == nullptr ? "" : text;
}

/// As in a mail program, a wrong label or a stray byte does not cost the message. Text that is
/// valid UTF-8 is taken for it, unless its charset is one that uses only seven bits.
std::string as_utf8(std::string_view bytes, const std::string& label = {}) {
  const std::string charset = to_lower(label);
  const bool is_utf8 = text::find_invalid_utf8(bytes) == npos;
  const bool passes_for_ascii = charset.starts_with("iso-2022") || charset.starts_with("hz") ||
                                charset.ends_with("utf-7") || charset.starts_with("utf-16");
  if (is_utf8 && !passes_for_ascii) return std::string(bytes);
  std::string text;
  const auto decode = [&](const std::string& name) {
    text::Decoder(name).append(text, bytes, true);
  };
  if (charset.empty() || charset.ends_with("ascii") || failure_of([&] { decode(charset); })) {
    decode(is_utf8 ? "UTF-8" : "windows-1252");
  }
  std::string valid;
  return icu::UnicodeString::fromUTF8(text).toUTF8String(valid);
}

Envelope envelope_of(GMimeMessage* message) {
  const auto header = [&](const char* name) {
    return unwrap(as_utf8(view(GMIME(g_mime_object_get_header)(&message->parent_object, name))));
  };
  Envelope envelope{header("From"), header("Date"), std::nullopt, header("Message-ID"), ""};
  for (const char* name : {"From", "Date", "To", "Cc", "Subject"}) {
    const std::string value = header(name);
    if (!value.empty()) envelope.shown += fmt::format("{}: {}\n", name, value);
  }
  InternetAddressList* senders = GMIME(g_mime_message_get_from)(message);
  if (GMIME(internet_address_list_length)(senders) > 0) {
    const std::string_view name = view(GMIME(internet_address_list_get_address)(senders, 0)->name);
    if (!name.empty()) envelope.sender = as_utf8(name);
  }
  if (GDateTime* date = GMIME(g_mime_message_get_date)(message)) {
    envelope.unix_time = GMIME(g_date_time_to_unix)(date);
  }
  return envelope;
}

void read_text(GMimePart* leaf, MimePart& part) {
  const auto parameter = [&](const char* name) {
    return to_lower(
        view(GMIME(g_mime_object_get_content_type_parameter)(&leaf->parent_object, name)));
  };
  GMimeDataWrapper* content = GMIME(g_mime_part_get_content)(leaf);
  if (content == nullptr) return;
  const auto stream = owned(GMIME(g_mime_stream_mem_new)());
  GMIME(g_mime_data_wrapper_write_to_stream)(content, stream.get());
  const GByteArray* array = reinterpret_cast<GMimeStreamMem*>(stream.get())->buffer;
  const std::string_view bytes(reinterpret_cast<const char*>(array->data), array->len);
  std::string charset = parameter("charset");
  if (charset.empty() && part.type == "text/html") charset = html_charset(bytes).value_or("");
  part.text = as_utf8(bytes, charset);
  if (part.text.starts_with("\uFEFF")) part.text.erase(0, 3);
  part.is_flowed = parameter("format") == "flowed";
  part.deletes_space = parameter("delsp") == "yes";
  part.has_file_name = GMIME(g_mime_part_get_filename)(leaf) != nullptr;
}

MimePart read_part(GMimeObject* object, int depth) {
  if (depth > max_mail_nesting) {
    throw Error(fmt::format("the mail's parts are nested deeper than the limit of {} levels",
                            max_mail_nesting));
  }
  MimePart part;
  if (object == nullptr) return part;
  if (auto* message = cast<GMimeMessage>(object, GMIME(g_mime_message_get_type))) {
    part.envelope = envelope_of(message);
    part.parts.push_back(read_part(message->mime_part, depth + 1));
    return part;
  }
  if (const auto* enclosure = cast<GMimeMessagePart>(object, GMIME(g_mime_message_part_get_type))) {
    return read_part(reinterpret_cast<GMimeObject*>(enclosure->message), depth);
  }
  const GMimeContentType* type = GMIME(g_mime_object_get_content_type)(object);
  part.type = to_lower(fmt::format("{}/{}", view(type->type), view(type->subtype)));
  if (auto* whole = cast<GMimeMultipart>(object, GMIME(g_mime_multipart_get_type))) {
    const int count = GMIME(g_mime_multipart_get_count)(whole);
    for (int index = 0; index < count; ++index) {
      part.parts.push_back(read_part(GMIME(g_mime_multipart_get_part)(whole, index), depth + 1));
    }
    // If its boundary never comes, all of its text stands before the first part.
    if (count == 0) part.text = as_utf8(view(whole->prologue));
  } else if (auto* leaf = cast<GMimePart>(object, GMIME(g_mime_part_get_type))) {
    const std::string_view disposition = view(GMIME(g_mime_object_get_disposition)(object));
    if (is_listed(part.type, "text/plain text/html text/markdown") &&
        !equals_ignoring_case(disposition, "attachment")) {
      read_text(leaf, part);
    }
  }
  return part;
}

}  // namespace

std::optional<MimePart> parse_mime(std::string_view bytes) {
  // GMime does not promise that several threads may use it at once.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const auto stream = owned(GMIME(g_mime_stream_mem_new_with_buffer)(bytes.data(), bytes.size()));
  const auto parser = owned(GMIME(g_mime_parser_new_with_stream)(stream.get()));
  const auto message = owned(GMIME(g_mime_parser_construct_message)(parser.get(), nullptr));
  if (!message) return std::nullopt;
  return read_part(&message->parent_object, 0);
}

}  // namespace pith::document
