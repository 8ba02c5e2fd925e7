#include "document/plain_text.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/ascii.h"
#include "document/conversation/conversation.h"
#include "document/document.h"
#include "document/line_shape.h"

namespace pith::document {
namespace {

/// Whether a block holds sentences. A quotation may yet turn out to be part of the body.
bool flows(const Block& block) {
  return block.kind <= BlockKind::cue &&
         (block.part == Part::body || block.part == Part::quotation);
}

bool starts_with_ideograph(std::string_view line) {
  return static_cast<unsigned char>(line.front()) >= 0xE3;
}

/// The width at which the lines at the start of `lines` seem to be wrapped, or 0.
std::size_t wrap_width(const Document& document, std::span<const Line> lines) {
  constexpr std::size_t widest_wrap = 150;
  std::array<std::size_t, 48> widths{};
  std::size_t count = 0;
  for (const Line& line : lines.first(std::min(lines.size(), widths.size()))) {
    if (count > 0 && line.after_blank) break;
    widths[count++] = width_of(text_of(document, line));
  }
  if (count < 2) return 0;
  // Not quite the widest line, which may hold a long URL.
  auto* const typical = widths.data() + count - 1 - count / 6;
  std::nth_element(widths.data(), typical, widths.data() + count);
  return *typical <= widest_wrap && *typical >= (count > 2 ? 24 : 40) ? *typical : 0;
}

class BlockFinder {
 public:
  BlockFinder(Document& document, std::span<const Line> lines)
      : document_(document), rest_(lines) {}

  /// Returns the ends of the lines that stop at a hyphen inside a block.
  std::vector<std::uint32_t> find() {
    for (; !rest_.empty(); rest_ = rest_.subspan(1)) {
      const Line& line = rest_.front();
      const Block* last = document_.blocks.empty() ? nullptr : &document_.blocks.back();
      adjoins_ = last != nullptr && last->part == line.part && last->turn == line.turn;
      after_blank_ = after_blank_ || line.after_blank || !adjoins_;
      if (after_blank_ || ++lines_measured_ == 48) {
        paragraph_ = rest_;
        width_ = npos;
        lines_measured_ = 0;
      }
      const std::string_view text = text_of(document_, line);
      after_blank_ = !add(text);
      previous_ = text;
    }
    return std::move(hyphens_);
  }

 private:
  std::uint32_t offset_of(const char* byte) const {
    return static_cast<std::uint32_t>(byte - document_.text.data());
  }

  /// The block takes the part and the turn of the line being added. In speech, it is a cue.
  void start(std::string_view text, BlockKind kind) {
    Block block = static_cast<const Block&>(rest_.front());
    block.begin = offset_of(text.data());
    if (block.kind != BlockKind::cue || kind > BlockKind::cue) block.kind = kind;
    document_.blocks.push_back(block);
    first_ = text;
  }

  void extend(std::string_view line) {
    document_.blocks.back().end = offset_of(line.data() + line.size());
  }

  bool follows(BlockKind kind) const { return adjoins_ && document_.blocks.back().kind == kind; }

  bool block_is_one_line() const {
    return first_.data() + first_.size() == previous_.data() + previous_.size();
  }

  /// Returns false if the line sets off what follows, as a blank one does.
  bool add(std::string_view line) {
    const Line& given = rest_.front();
    const bool opens_turn = given.kind == BlockKind::cue && !adjoins_;
    if (opens_turn || given.kind >= BlockKind::heading ||
        (!flows(given) && given.part != Part::notice && !is_rule(line))) {
      start(line, given.kind);
      return true;
    }
    if (is_rule(line)) {
      const bool underline = !after_blank_ && follows(BlockKind::prose) && block_is_one_line();
      if (underline && (could_be_heading(first_) || first_.size() == line.size())) {
        document_.blocks.back().kind = BlockKind::heading;
        document_.blocks.back().level = line.front() == '=' || line.front() == '#' ? 1
                                        : line.front() == '-'                      ? 2
                                                                                   : 3;
      }
      return false;
    }
    if (is_marked_heading(line)) {
      start(line, BlockKind::heading);
      return false;
    }
    const bool wrapped =
        adjoins_ && document_.blocks.back().kind <= BlockKind::cue && continues(line);
    if (is_table_row(line) || (has_columns(line) && columns_go_on())) {
      add_verbatim(line, BlockKind::table);
    } else if (code_goes_on(line) || (!(wrapped && is_full(line)) && looks_like_code(line))) {
      add_verbatim(line, BlockKind::code);
    } else if (const std::size_t marker = list_marker_size(line); marker > 0 && starts_item(line)) {
      start(line.substr(marker), BlockKind::list_item);
    } else if (wrapped) {
      if (previous_.ends_with('-') || previous_.ends_with("\u00AD") ||
          previous_.ends_with("\u2010")) {
        hyphens_.push_back(document_.blocks.back().end);
      }
      if (after_blank_) close_gap(document_.text, document_.blocks.back().end, given.begin);
      extend(line);
    } else {
      start(line, BlockKind::prose);
    }
    return true;
  }

  bool code_goes_on(std::string_view line) const {
    return !after_blank_ && follows(BlockKind::code) &&
           (line.ends_with(';') || line.ends_with('}'));
  }

  bool columns_go_on() const {
    return (!after_blank_ && follows(BlockKind::table)) ||
           (rest_.size() > 1 && !rest_[1].after_blank && has_columns(text_of(document_, rest_[1])));
  }

  void add_verbatim(std::string_view line, BlockKind kind) {
    if (!after_blank_ && follows(kind)) {
      extend(line);
    } else {
      start(line, kind);
    }
  }

  /// A wrap may also bring a dash, or the "12." that ends a sentence, to the start of a line.
  bool starts_item(std::string_view line) {
    if (after_blank_ || !follows(BlockKind::prose)) return true;
    if (is_digit(line.front()) && !block_is_one_line() && !line.starts_with("1.") &&
        !ends_sentence(previous_))
      return false;
    return ends_sentence(previous_) || previous_.ends_with(':') || line.front() == '*' ||
           static_cast<unsigned char>(line.front()) >= 0x80 || !is_full(line);
  }

  /// Whether the previous line left no room for this one's first word.
  bool is_full(std::string_view line) {
    if (width_ == npos) width_ = wrap_width(document_, paragraph_);
    const std::size_t word = std::min({line.substr(0, 20).find(' '), line.size(), std::size_t{20}});
    const std::size_t reach = width_of(previous_) + 1 + (starts_with_ideograph(line) ? 2 : word);
    // Proportional type varies in characters a line, but a first line may be a title.
    return width_ > 0 && 100 * reach >= (block_is_one_line() ? 88 : 78) * width_ &&
           reach <= 2 * width_;
  }

  /// Whether `line` goes on with the block that the previous line is in.
  bool continues(std::string_view line) {
    if (is_rule(previous_)) return false;
    if (starts_with_speaker(line) && starts_with_speaker(first_)) return false;
    const bool ended = ends_sentence(previous_) || previous_.ends_with(':');
    if (after_blank_) {
      // The blank line may be a page break, or double spacing, inside a sentence.
      const std::size_t width = width_of(previous_);
      if (ended || width < 40 || width > 150) return false;
      const std::string_view gap(previous_.data() + previous_.size(), line.data());
      return starts_in_lower_case(line) ||
             (ends_in_mid_phrase(previous_) && !previous_.ends_with(',')) ||
             (gap.find('\f') != npos && !block_is_one_line());
    }
    if (ended) return is_full(line);
    if (ends_in_mid_phrase(previous_)) return !is_greeting(line);
    if (starts_in_lower_case(line)) return true;
    return is_full(line) && !(block_is_one_line() && starts_sentence(line));
  }

  /// "Dear Maria," above a letter's first sentence.
  bool is_greeting(std::string_view line) const {
    return block_is_one_line() && previous_.ends_with(',') && previous_.size() < 24 &&
           starts_sentence(line);
  }

  Document& document_;
  std::span<const Line> rest_;       // From the line being added.
  std::string_view previous_;        // The last line that was not blank.
  std::string_view first_;           // The first line of the last block.
  std::span<const Line> paragraph_;  // The lines from where width_ is measured.
  std::size_t width_ = npos;         // npos until it is needed.
  int lines_measured_ = 0;
  bool after_blank_ = true;
  bool adjoins_ = false;  // Whether the last block has the line's part and turn.
  std::vector<std::uint32_t> hyphens_;
};

/// A short line with no full stop is a heading if it stands above real sentences. Where many
/// follow one another, or no sentence does, they are the text itself.
void find_unmarked_headings(Document& document) {
  constexpr int most_in_a_row = 3;
  std::vector<Block>& blocks = document.blocks;
  int room = 0;
  bool sentences_follow = false;
  for (std::size_t index = blocks.size(); index-- > 0;) {
    Block& block = blocks[index];
    const std::string_view text = text_of(document, block);
    const auto is_item = [&](std::size_t other) {
      return other < blocks.size() && blocks[other].kind == BlockKind::list_item;
    };
    // A numbered heading such as "2. Methods" was read as a list of one item.
    std::string_view marker;
    if (is_item(index) && !is_item(index - 1) && !is_item(index + 1)) {
      marker = std::string_view(document.text).substr(0, block.begin);
      marker = trim_start(marker.substr(marker.find_last_not_of("0123456789. \t") + 1));
    }
    const bool numbered = !marker.empty() && is_digit(marker.front());
    if (block.kind <= BlockKind::cue && !flows(block)) continue;
    if (room > 0 && (block.kind == BlockKind::prose || numbered) && could_be_heading(text) &&
        text.find_first_of("\r\n") == npos) {
      block.kind = BlockKind::heading;
      block.begin -= numbered ? marker.size() : 0;
      --room;
    } else if (flows(block) && ends_sentence(text)) {
      sentences_follow = true;
      room = most_in_a_row;
    } else if (block.kind == BlockKind::prose) {
      const bool has_sentence = text.find(". ") != npos || text.find("。") != npos;
      room = text.size() > 90 && has_sentence ? most_in_a_row : 0;
    } else if (block.kind != BlockKind::heading) {
      room = sentences_follow || block.kind == BlockKind::list_item ? most_in_a_row : 0;
    }
  }
}

/// Where a block has no full stop, its line breaks are taken for the ends of sentences. That is
/// right for a transcript, but not for the odd paragraph that leads into a list or a quotation.
void erase_wraps_of_unfinished_blocks(Document& document) {
  std::size_t finished = 0;
  for (const Block& block : document.blocks) {
    if (ends_sentence(text_of(document, block))) finished += block.end - block.begin;
  }
  const bool punctuated = 2 * finished > document.text.size();
  for (const Block& block : document.blocks) {
    const std::string_view text = text_of(document, block);
    if (!flows(block) || ends_sentence(text)) continue;
    if (!punctuated && !text.ends_with(':') && !text.ends_with(';')) continue;
    // In Chinese, a space in place of the line break would show.
    if (starts_with_ideograph(text)) continue;
    std::replace_if(document.text.begin() + block.begin, document.text.begin() + block.end,
                    is_space, ' ');
  }
}

}  // namespace

Document parse_plain_text(std::string text, TextKind kind) {
  Document document{std::move(text), {}};
  // Fixed-width exports pad with zero bytes.
  for (std::size_t at = 0; (at = document.text.find('\0', at)) != npos;) document.text[at] = ' ';
  blank_page_margins(document.text);
  std::vector<Line> lines = split_lines(document.text);
  if (kind != TextKind::prose) find_turns(document, lines, kind == TextKind::mail);
  const std::vector<std::uint32_t> hyphens = BlockFinder(document, lines).find();
  find_unmarked_headings(document);
  join_hyphenated_words(document, hyphens);
  erase_wraps_of_unfinished_blocks(document);
  return document;
}

}  // namespace pith::document
