#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/ascii.h"
#include "document/conversation/conversation.h"
#include "document/conversation/label.h"
#include "document/document.h"
#include "document/line_shape.h"
#include "document/line_words.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

constexpr std::size_t longest_head = 240;

/// The lines [first, last) that say who wrote the message below them.
struct Head {
  enum class Kind : std::uint8_t { fields, attribution, post };
  Kind kind;
  std::size_t first, last;
  Turn turn;
};

/// "Ana Ruiz" from `"Ana Ruiz" <ana@example.org>`, or the address if there is no name.
std::string sender_name(std::string_view sender) {
  std::string_view name = trim(sender.substr(0, sender.find_first_of("<[")));
  if (name.empty()) name = sender;
  name.remove_prefix(std::min(name.find_first_not_of("\"'<* "), name.size()));
  return std::string(name.substr(0, name.find_last_not_of("\"'>* ") + 1));
}

bool is_chat_line(std::string_view line) {
  const Label label = read_label(line);
  return !label.speaker.empty() && !label.words.empty() && !label.time.empty() &&
         label.time.data() < label.speaker.data();
}

/// The words of a line such as "On 3 May, Ana <ana@example.org> wrote:", sorted by their kind.
struct Credit {
  Turn turn;
  bool has_verb = false;
  bool has_address = false;
  int date_words = 0;
  int name_words = 0;
  int other_words = 0;

  bool has_name() const { return name_words == 1 || is_name(turn.speaker); }

  explicit Credit(std::string_view line) {
    std::string_view time;
    std::string_view name;
    const auto extend = [](std::string_view& run, std::string_view word) {
      run = {run.empty() ? word.data() : run.data(), word.data() + word.size()};
    };
    bool in_name = false;
    bool in_aside = false;
    for (const std::string_view word : words_of(line)) {
      const bool was_in_name = std::exchange(in_name, false);
      in_aside = in_aside || word.starts_with('(') || word.starts_with('[');
      if (word.find('@', 1) != npos) {
        has_address = true;
      } else if (is_one_of(word, named_list("writing_verbs"))) {
        has_verb = true;
      } else if (is_date_word(word) && !(in_aside && !name.empty() && time.empty())) {
        extend(time, word);
        ++date_words;
      } else if (in_aside || bare(word).empty() || is_one_of(word, named_list("credit_words"))) {
        in_aside = in_aside && word.find_first_of(")]") == npos;
      } else if (name.empty() || was_in_name) {
        extend(name, word);
        in_name = true;
        ++name_words;
      } else {
        ++other_words;
      }
    }
    turn = {std::string(bare(name)), std::string(bare(time))};
  }
};

class HeadFinder {
 public:
  HeadFinder(const Document& document, std::span<const Line> lines)
      : document_(document), lines_(lines) {}

  std::vector<Head> find() && {
    std::vector<Head> heads;
    while (next_ < lines_.size()) {
      const std::size_t index = next_++;
      if (lines_[index].part > Part::header || lines_[index].kind >= BlockKind::code) continue;
      std::optional<Head> head = fields_at(index);
      if (!head && text(index).size() <= longest_head) head = attribution_at(index);
      if (!head && text(index).size() <= longest_head / 2) head = post_at(index);
      if (!head || is_chat_line(text(index))) continue;
      const std::size_t taken = heads.empty() ? 0 : heads.back().last;
      head->first = std::max(head->first, taken);
      if (head->first > taken && is_divider(text(head->first - 1))) --head->first;
      heads.push_back(std::move(*head));
    }
    // One line that is shaped like a comment's head may be chance.
    const auto is_post = [](const Head& head) { return head.kind == Head::Kind::post; };
    if (std::ranges::count_if(heads, is_post) == 1) std::erase_if(heads, is_post);
    return heads;
  }

 private:
  std::string_view text(std::size_t index) const { return text_of(document_, lines_[index]); }

  /// "----- Original Message -----", "Begin forwarded message:", or a mailbox's "From " line.
  static bool is_divider(std::string_view line) {
    if (line.size() > longest_head / 2) return false;
    return (line.starts_with("--") && line.ends_with("--")) ||
           (line.starts_with("From ") && is_digit(line.back())) ||
           (line.ends_with(':') && words_of(line).size() <= 5 &&
            std::ranges::any_of(words_of(line), [](std::string_view word) {
              return is_one_of(word, named_list("forwarding_words"));
            }));
  }

  /// The name of the field that a line starts, or nothing.
  static std::string_view field_of(std::string_view line) {
    const std::size_t colon = line.substr(0, 40).find(':');
    if (colon == npos || line.substr(colon).starts_with("://")) return {};
    const std::string_view name = bare(line.substr(0, colon));
    return std::ranges::count(name, ' ') <= 2 ? name : "";
  }

  /// A run of fields, such as "From:" and "Subject:".
  std::optional<Head> fields_at(std::size_t first) {
    if (first < fields_end_) return std::nullopt;
    Head head{Head::Kind::fields, first, first, {}};
    int known = 0;
    for (std::size_t index = first; index < lines_.size(); ++index) {
      const std::string_view line = text(index);
      const std::string_view name = field_of(line);
      const std::string_view value = trim(line.substr(name.empty() ? 0 : line.find(':') + 1));
      const bool is_sender = !name.empty() && is_one_of(name, named_list("mail_sender_fields"));
      const bool is_date = !name.empty() && is_one_of(name, named_list("mail_date_fields"));
      const bool is_known =
          is_sender || is_date || (!name.empty() && is_one_of(name, named_list("mail_fields")));
      const bool adjoins = index > first && !lines_[index].after_blank;
      if (is_sender && (!head.turn.speaker.empty() || line.size() > longest_head)) break;
      if (is_known) {
        ++known;
        if (is_sender) head.turn.speaker = sender_name(value);
        if (is_date) head.turn.time = value;
      } else if (name.find('-') != npos && name.find(' ') == npos) {  // Such as "Message-ID".
        if (index > first && !adjoins) break;
      } else if (!adjoins || !is_folded(index, first)) {
        break;
      }
      head.last = index + 1;
    }
    fields_end_ = head.last;
    if (head.turn.speaker.empty() || known < 2) return std::nullopt;
    // "From: London" and "To: Paris" are no mail.
    if (known == 2 && head.turn.time.empty() && !has_subject_or_address(head)) return std::nullopt;
    next_ = head.last;
    return head;
  }

  bool has_subject_or_address(const Head& head) const {
    for (std::size_t index = head.first; index < head.last; ++index) {
      if (text(index).find('@') != npos || text(index).starts_with("Subject")) return true;
    }
    return false;
  }

  /// Whether a line goes on with the field above it: it is indented, or more fields follow.
  bool is_folded(std::size_t index, std::size_t first) const {
    return indent(index) > indent(first) ||
           (index + 1 < lines_.size() && !lines_[index + 1].after_blank &&
            is_one_of(field_of(text(index + 1)), named_list("mail_fields")));
  }

  std::size_t indent(std::size_t index) const {
    constexpr std::size_t deepest = 64;
    const std::size_t begin = lines_[index].begin;
    const std::size_t reach = std::min(begin, deepest);
    return reach -
           (std::string_view(document_.text).substr(begin - reach, reach).find_last_not_of(" \t") +
            1);
  }

  bool ends_in_verb(std::size_t index) const {
    const std::string_view line = bare(text(index));
    return is_one_of(line.substr(line.rfind(' ') + 1), named_list("past_writing_verbs"));
  }

  /// "On 3 May, Ana wrote:", which a wrap may have cut in two.
  std::optional<Head> attribution_at(std::size_t index) const {
    if (!text(index).ends_with(':')) return std::nullopt;
    const Line& line = lines_[index];
    std::size_t first = index;
    Credit credit(text(index));
    if (credit.date_words == 0 && !line.after_blank && text(index - 1).size() <= longest_head &&
        lines_[index - 1].depth == line.depth && !ends_sentence(text(index - 1))) {
      const Credit whole(text_of(document_, {lines_[index - 1].begin, line.end}));
      if (credit.name_words == 0 || (whole.date_words >= 2 && whole.other_words <= 1)) {
        credit = whole;
        --first;
      }
    }
    const bool quotes = index + 1 < lines_.size() && lines_[index + 1].depth > line.depth;
    const bool is_exact = credit.has_address || credit.turn.time.find(':') != npos;
    const bool is_bare =
        credit.name_words <= 5 && credit.other_words <= (is_exact || ends_in_verb(index) ? 3 : 1);
    const int signs = (quotes ? 1 : 0) + (is_exact ? 1 : 0) + (credit.has_verb ? 1 : 0);
    // "The story was posted at 1:47 on Monday:" names no writer.
    if (!is_bare || signs < 2 || !(quotes || credit.has_address || credit.has_name()))
      return std::nullopt;
    return Head{Head::Kind::attribution, first, index + 1, credit.turn};
  }

  /// "ana commented on Jan 8" or "Reply from ana".
  std::optional<Head> post_at(std::size_t index) const {
    const Line& line = lines_[index];
    const std::string_view words = text(index);
    if (!line.after_blank || line.kind == BlockKind::list_item || ends_sentence(words) ||
        words.find(": ") != npos || list_marker_size(words) > 0 ||
        std::ranges::none_of(words_of(words), [](std::string_view word) {
          return is_one_of(word, named_list("writing_verbs"));
        })) {
      return std::nullopt;
    }
    const Credit credit(words);
    if (!credit.has_name() || credit.other_words > 0 || starts_sentence(words)) return std::nullopt;
    // Without a date, the verb must have a name for its subject, or "by" or "from" after it.
    const bool is_credited =
        words.find(" by ") != npos || words.find(" from ") != npos || ends_in_verb(index);
    if (credit.date_words < 2 && !is_credited) return std::nullopt;
    return Head{Head::Kind::post, index, index + 1, credit.turn};
  }

  const Document& document_;
  std::span<const Line> lines_;
  std::size_t next_ = 0;
  std::size_t fields_end_ = 0;  // Of the last run of fields, so that none is read twice.
};

/// A mailer that wraps a quoted line anew leaves its last words on a line with fewer marks.
bool is_overflow(const Document& document, std::span<const Line> lines, std::size_t index) {
  constexpr std::size_t full_line = 55;
  if (index == 0 || lines[index].after_blank || lines[index].depth >= lines[index - 1].depth) {
    return false;
  }
  const std::string_view above = text_of(document, lines[index - 1]);
  const std::string_view line = text_of(document, lines[index]);
  return above.size() >= full_line && line.size() < full_line / 2 && !ends_sentence(above);
}

/// Follows which message each line belongs to, as quotations open and close.
class Thread {
 public:
  explicit Thread(Document& document) : document_(document) {}

  void add_head(Head& head, std::span<Line> lines) {
    const Line& last = lines[head.last - 1];
    // An attribution stands outside the message that it introduces, unless nothing marks that.
    const bool quotes = head.kind == Head::Kind::attribution && head.last < lines.size() &&
                        lines[head.last].depth > last.depth;
    const std::size_t depth = quotes ? lines[head.last].depth : last.depth;
    const std::int32_t turn = open(depth, std::move(head.turn));
    may_be_copy_.back() = head.kind != Head::Kind::post && turn > 0;
    for (Line& line : lines.subspan(head.first, head.last - head.first)) {
      line.part = Part::header;
      line.turn = turn;
    }
  }

  void add(Line& line) {
    if (line.depth >= open_.size() || open_[line.depth] < 0) open(line.depth, {});
    line.turn = open_[line.depth];
    messages_[line.turn].push_back(&line);
  }

  void finish(bool is_mail) {
    for (std::size_t turn = 0; turn < messages_.size(); ++turn) {
      if (is_mail) mark_letter(document_.text, messages_[turn], document_.turns[turn].speaker);
      for (Line* line : messages_[turn]) {
        if (line->part == Part::body && (may_be_copy_[turn] || line->depth > 0)) {
          line->part = Part::quotation;
        }
      }
    }
  }

  std::int32_t open(std::size_t depth, Turn turn) {
    const bool has_head = !turn.speaker.empty() || !turn.time.empty();
    if (has_head || depth >= open_.size()) open_.resize(depth + 1, -1);
    open_[depth] = static_cast<std::int32_t>(document_.turns.size());
    document_.turns.push_back(std::move(turn));
    messages_.emplace_back();
    may_be_copy_.push_back(false);
    return open_[depth];
  }

 private:
  Document& document_;
  std::vector<std::int32_t> open_;            // The turn at each depth, or -1.
  std::vector<std::vector<Line*>> messages_;  // By turn.
  std::vector<bool> may_be_copy_;             // By turn.
};

}  // namespace

bool find_messages(Document& document, std::span<Line> lines, bool is_mail) {
  std::vector<Head> heads = HeadFinder(document, lines).find();
  // People paste mail into chats.
  const auto is_chat = [&](const Line& line) { return is_chat_line(text_of(document, line)); };
  if (!is_mail &&
      (heads.empty() || 2 * std::ranges::count_if(lines, is_chat) > std::ssize(lines))) {
    return false;
  }
  Thread thread(document);
  if (is_mail) thread.open(0, {});
  auto head = heads.begin();
  for (std::size_t index = 0; index < lines.size();) {
    if (head != heads.end() && head->first == index) {
      is_mail = is_mail || head->kind != Head::Kind::post;
      thread.add_head(*head, lines);
      index = head++->last;
    } else {
      if (is_overflow(document, lines, index)) lines[index].depth = lines[index - 1].depth;
      thread.add(lines[index++]);
    }
  }
  thread.finish(is_mail);
  return true;
}

}  // namespace pith::document
