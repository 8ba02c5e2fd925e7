#include "document/mail/mail.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/ascii.h"
#include "document/conversation/thread.h"
#include "document/mail/body.h"
#include "document/mail/mailbox.h"
#include "document/mail/mime.h"
#include "document/markup.h"
#include "pith/error.h"

namespace pith::document {
namespace {

struct Message {
  Envelope envelope;
  std::string body;
};

/// Adds the messages that `part` is or encloses.
void gather_messages(const MimePart& part, std::vector<Message>& messages) {
  if (part.envelope) {
    Message message{*part.envelope, body_text(part.parts.front())};
    // One with no date stays after the one before it.
    if (!message.envelope.unix_time && !messages.empty()) {
      message.envelope.unix_time = messages.back().envelope.unix_time;
    }
    messages.push_back(std::move(message));
  }
  for (const MimePart& inner : part.parts) gather_messages(inner, messages);
}

const MimePart* first_page_in(const MimePart& part) {
  if (part.type == "text/html") return &part;
  for (const MimePart& inner : part.parts) {
    if (const MimePart* page = first_page_in(inner)) return page;
  }
  return nullptr;
}

}  // namespace

Document parse_mail(std::string_view bytes) {
  std::vector<Message> messages;
  while (!trim_start(bytes).empty()) {
    std::string raw = take_message(bytes);
    std::optional<MimePart> message = parse_mime(raw);
    // What has no headers is all body.
    if (!message) message = parse_mime("Content-Type: text/plain\n\n" + raw);
    if (message) gather_messages(*message, messages);
  }
  const auto is_blank = [](const Message& message) { return trim(message.body).empty(); };
  if (!messages.empty() && std::ranges::all_of(messages, is_blank)) {
    throw Error("the mail holds no text, so it may be encrypted or have only attachments",
                "save the text or the attachment from a mail program");
  }
  std::ranges::stable_sort(messages, {},
                           [](const Message& message) { return message.envelope.unix_time; });
  Document thread;
  // A message may be both in the mailbox and forwarded, or be filed under two labels.
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const auto& [envelope, body] : messages) {
    if (!envelope.id.empty() && !seen.emplace(envelope.id, trim(body)).second) continue;
    append_message(thread, {envelope.sender, envelope.date}, envelope.shown, body);
  }
  return thread;
}

Document parse_mhtml(std::string_view bytes) {
  const std::optional<MimePart> archive = parse_mime(take_message(bytes));
  const MimePart* page = archive ? first_page_in(*archive) : nullptr;
  if (page == nullptr) throw Error("this holds no web page", "set `from` to what it is");
  return parse_html(page->text);
}

}  // namespace pith::document
