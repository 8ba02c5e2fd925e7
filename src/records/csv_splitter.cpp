#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "document/line_shape.h"
#include "json/scanner.h"
#include "json/writer.h"
#include "records/csv_writer.h"
#include "records/fields.h"
#include "records/splitter.h"
#include "text/characters.h"
#include "text/encoding.h"

// Not libcsv, which cannot tell on which line a row starts, nor read the many TSV files whose
// cells are never quoted but may start with a quotation.

namespace pith::records {
namespace {

constexpr char no_separator = '\xFF';  // Not a byte of UTF-8.

struct Row {
  std::vector<std::string> cells;
  std::size_t size = 0;  // Bytes of input, with the line end.
  std::size_t quoted_cells = 0;
  bool quote_left_open = false;
  bool too_wide = false;  // Cells past the limit are left out.

  bool is_blank() const {
    // In a single column, quotes are how a writer tells an empty text from no row.
    if (cells.size() == 1 && quoted_cells == 1) return false;
    return std::ranges::all_of(cells, [](const std::string& cell) { return trim(cell).empty(); });
  }
};

Error width_error() {
  return Error(fmt::format("the row has more cells than the limit of {}", max_columns));
}

class RowParser {
 public:
  RowParser(std::string_view input, char separator, bool last)
      : input_(input), separator_(separator), last_(last) {}

  /// None if the row may go on past the input.
  std::optional<Row> parse() {
    while (true) {
      if (!quoted_cell()) plain_cell();
      row_.too_wide = row_.cells.size() > max_columns;
      if (row_.too_wide) row_.cells.pop_back();
      if (position_ == input_.size() || input_[position_] != separator_) break;
      ++position_;
    }
    const std::string_view rest = input_.substr(position_);
    if (!last_ && (needs_more_input_ || rest.empty() || rest == "\r")) return std::nullopt;
    row_.size = std::min(input_.size(), position_ + (rest.starts_with("\r\n") ? 2 : 1));
    return std::move(row_);
  }

 private:
  bool ends_cell(std::size_t position) const {
    return position == input_.size() ||
           (input_[position] == separator_ && separator_ != no_separator) ||
           input_[position] == '\n' || input_[position] == '\r';
  }

  void plain_cell() {
    const std::size_t begin = position_;
    while (!ends_cell(position_)) ++position_;
    row_.cells.emplace_back(input_.substr(begin, position_ - begin));
  }

  /// A cell is quoted only if its closing quote also ends it.
  bool quoted_cell() {
    std::size_t position = input_.find_first_not_of(' ', position_);
    if (position == npos || input_[position] != '"') return false;
    std::string cell;
    std::size_t quote = 0;
    while ((quote = input_.find('"', ++position)) != npos) {
      cell += input_.substr(position, quote - position);
      position = quote + 1;
      if (input_.substr(position, 1) != "\"") break;
      cell += '"';
    }
    if (quote != npos) position = std::min(input_.find_first_not_of(' ', position), input_.size());
    if (quote == npos || !ends_cell(position)) {
      needs_more_input_ = needs_more_input_ || quote == npos;
      const bool runs_on = quote == npos || cell.find('\n') != npos;
      row_.quote_left_open = row_.quote_left_open || (runs_on && separator_ != '\t');
      return false;
    }
    ++row_.quoted_cells;
    row_.cells.push_back(std::move(cell));
    position_ = position;
    return true;
  }

  std::string_view input_;
  char separator_;
  bool last_;
  std::size_t position_ = 0;
  bool needs_more_input_ = false;
  Row row_;
};

void use_line_feeds(std::string& cell) {
  if (cell.find('\r') != npos) cell = replace_all(replace_all(cell, "\r\n", "\n"), "\r", "\n");
}

/// Rewrites ['one', "it's"], as pandas saves a list, with JSON's quotes and escapes.
std::string python_list_as_json(std::string_view list) {
  std::string json;
  char quote = '\0';
  for (std::size_t index = 0; index < list.size(); ++index) {
    const char byte = list[index];
    if (quote == '\0' ? byte == '\'' || byte == '"' : byte == quote) {
      // NumPy prints no commas.
      if (quote == '\0' && trim(json).ends_with('"')) json += ',';
      quote = quote == '\0' ? byte : '\0';
      json += '"';
    } else if (byte == '\\' && index + 1 < list.size()) {
      const char escaped = list[++index];
      json += escaped == '\'' ? "'" : escaped == 'x' ? "\\u00" : std::string{byte, escaped};
    } else {
      json += byte == '"' ? "\\\"" : std::string(1, byte);
    }
  }
  return json;
}

/// The cell as JSON, if it is pith's own object or a list of texts where a list is usual.
std::optional<std::string> structure_in(std::string_view name, std::string_view cell) {
  cell = trim(cell);
  const bool list = cell.starts_with('[') && is_list_field(name);
  if (!list && !(cell.starts_with('{') && name == "pith")) return std::nullopt;
  std::string json = list ? python_list_as_json(cell) : std::string(cell);
  try {
    for (const JsonMember& member : json_members(json)) {
      if (list && !member.value(json).starts_with('"')) return std::nullopt;
    }
  } catch (const Error&) {
    return std::nullopt;  // Text that happens to start with a bracket.
  }
  return json;
}

class CsvSplitter : public Splitter {
 public:
  using Splitter::Splitter;

  std::optional<Record> take(std::string_view& input, bool last) override {
    // A long row is parsed again only when the input has doubled, which keeps the time linear.
    if (!last && input.size() < retry_size_) return std::nullopt;
    retry_size_ = 0;
    while (!input.empty() && (!header_.empty() || find_header(input, last))) {
      std::optional<Row> row = RowParser(input, separator_, last).parse();
      if (!row) break;
      if (const std::size_t size = first_of_joined_rows(*row, input)) {
        row = RowParser(input.substr(0, size), separator_, true).parse().value_or(Row());
      }
      const std::size_t line = line_;
      const std::string_view source = consume(input, row->size);
      // In a single column, a repeated header cannot be told from a text.
      if (row->is_blank() || (header_.size() > 1 && row->cells == header_row_)) continue;
      // Line ends inside a cell follow the file's, and are no part of its text.
      if (has_carriage_returns_) std::ranges::for_each(row->cells, use_line_feeds);
      return record_of(*row, line, source);
    }
    if (input.size() > 1 << 20) retry_size_ = 2 * input.size();
    return std::nullopt;
  }

 private:
  /// A line that may be the header.
  struct Candidate {
    Row row;
    char separator = ',';
    std::size_t end = 0;
    std::size_t known = 0;
    std::size_t filled = 0;

    /// Whether a space follows the separator, as it does a comma in prose.
    bool is_spaced() const { return filled > 1 && row.cells[1].starts_with(' '); }
  };

  std::string_view consume(std::string_view& input, std::size_t size) {
    const std::string_view source = input.substr(0, size);
    for (std::string_view rest = source; !rest.empty(); take_line(rest)) ++line_;
    input.remove_prefix(size);
    return source;
  }

  /// In a TSV file that quotes nothing, a quotation may open in one row and close in a later one.
  /// That shows when each of its lines is a whole row. Returns the first one's size, or 0.
  std::size_t first_of_joined_rows(const Row& row, std::string_view input) const {
    if (separator_ != '\t' || header_row_.size() < 2 || row.quoted_cells == header_row_.size())
      return 0;
    const std::string_view source = input.substr(0, row.size);
    std::size_t first = 0;
    for (std::string_view rest = source; !rest.empty();) {
      const std::size_t tabs = std::ranges::count(take_line(rest), '\t');
      if (tabs + 1 != header_row_.size()) return 0;
      if (first == 0) first = source.size() - rest.size();
    }
    return first < source.size() ? first : 0;
  }

  /// Splits the line at the separator that gives most known field names, and then most cells.
  Candidate best_split(std::string_view line, std::size_t end) const {
    std::optional<Candidate> best;
    for (const char separator :
         std::string_view(origin_->format == Format::tsv ? "\t,;|" : ",;\t|")) {
      Candidate candidate{RowParser(line, separator, true).parse().value_or(Row()), separator, end};
      for (const std::string& cell : candidate.row.cells) {
        candidate.known += is_known_field(trim(cell), origin_->options) ? 1 : 0;
        candidate.filled += trim(cell).empty() ? 0 : 1;
      }
      if (!best ||
          std::pair(candidate.known, candidate.filled) > std::pair(best->known, best->filled)) {
        best = std::move(candidate);
      }
    }
    return best.value_or(Candidate());
  }

  /// Whether a line is the header whatever follows. A known name alone may be a title, such as
  /// "Summary", but not in lower case.
  static bool is_surely_header(const Candidate& line) {
    return line.known > 0 &&
           (line.filled > 1 || document::starts_in_lower_case(trim(line.row.cells[0])));
  }

  /// Whether `upper` may be a title or a note above the header `lower`. Otherwise `lower` is a row
  /// under `upper`, whatever names it holds. `set_off` says that `lower` is the second line, or
  /// follows a blank line or a comment.
  static bool may_stand_above(const Candidate& upper, const Candidate& lower, bool set_off) {
    if (upper.known > 0)
      return lower.known > 0 && lower.filled > 1 && set_off && !lower.is_spaced();
    if (upper.filled <= 1) return lower.filled > 1 || (lower.known > 0 && set_off);
    if (lower.known == 0 || (lower.is_spaced() && !upper.is_spaced())) return false;
    return lower.known > 1 || lower.filled > upper.filled ||
           (upper.is_spaced() && !lower.is_spaced());
  }

  /// Whether `line` has the shape of a row under `header`.
  static bool fits_under(const Candidate& header, std::string_view line) {
    return header.filled == 1 || line.find(header.separator) != npos || line.starts_with('"');
  }

  /// Removes a line from `input`, with any that a quoted cell joins to it. None if that takes more
  /// input.
  static std::optional<std::string_view> take_row(std::string_view& input, bool last) {
    const std::string_view start = input;
    const std::string_view line = take_line(input);
    if (!last && input.empty() && (line.empty() || !start.ends_with('\n'))) return std::nullopt;
    if (std::ranges::count(line, '"') % 2 == 0) return line;
    for (const char separator : std::string_view(",;\t|")) {
      const std::optional<Row> row = RowParser(start, separator, last).parse();
      if (!row) return std::nullopt;
      if (row->size <= start.size() - input.size()) continue;
      input = start.substr(row->size);
      return start.substr(0, row->size);
    }
    return line;
  }

  /// The header is the first line, unless titles, notes or "sep=;" stand above it.
  bool find_header(std::string_view& input, bool last) {
    constexpr int lines_searched = 30;
    constexpr int most_titles = 4;  // Lines that may stand above the header as titles.
    std::optional<Candidate> best;
    std::optional<Candidate> rival;  // It replaces `best` if the next line is a row under it.
    std::string_view rest = input;
    bool sets_off = false;
    for (int count = 0; count < lines_searched && !(last && rest.empty());) {
      const std::optional<std::string_view> row = take_row(rest, last);
      if (!row) return false;
      const std::string_view line = *row;
      Candidate candidate =
          trim(line).empty() ? Candidate() : best_split(line, input.size() - rest.size());
      const bool set_off = std::exchange(sets_off, candidate.filled == 0 || line.starts_with('#'));
      if (candidate.filled == 0 || line.starts_with("sep=")) continue;
      ++count;
      if (rival && fits_under(*rival, line)) best.swap(rival);
      rival.reset();
      if (!best) {
        best = std::move(candidate);
      } else if (!is_surely_header(*best) && (candidate.known > 0 || count < most_titles) &&
                 may_stand_above(*best, candidate, set_off || count == 2)) {
        rival = std::move(candidate);
      }
      if (is_surely_header(*best) || (best->known > 0 && !rival && count > most_titles)) break;
    }
    // A header with no rows under it.
    if (rival && rival->known > 0 && best->known == 0) best = std::move(rival);
    if (!best) return false;
    if (best->row.too_wide) throw width_error();
    // With one column, a spreadsheet that separates with semicolons leaves commas unquoted.
    const bool one_column = best->row.cells.size() == 1 && best->separator != '\t';
    separator_ = one_column ? no_separator : best->separator;
    header_row_ = best->row.cells;
    for (const std::string& cell : header_row_) {
      if (cell.size() > max_column_name_bytes) {
        throw Error(fmt::format("a column's name is longer than the limit of {} bytes",
                                max_column_name_bytes),
                    "put a header above the rows");
      }
      use_line_feeds(header_.emplace_back(trim(without_guard(cell))));
    }
    while (header_.back().empty()) header_.pop_back();
    const std::string_view source = consume(input, best->end);
    has_carriage_returns_ = source.ends_with('\r') || source.ends_with("\r\n");
    return !input.empty();
  }

  Record record_of(const Row& row, std::size_t line, std::string_view source) const {
    const auto broken = [&](const Error& error) {
      return Record(origin_, line, Record::Kind::fields, error, std::string(trim(source)));
    };
    // The record reports bytes that do not decode, which JSON would hide.
    if (text::find_invalid_utf8(source) != npos) {
      return {origin_, line, Record::Kind::fields, std::string(trim(source))};
    }
    if (row.too_wide) return broken(width_error());
    if (row.quote_left_open) {
      return broken(Error("a quoted cell is never closed", "double each quote inside a cell"));
    }
    std::size_t count = row.cells.size();
    while (count > header_.size() && trim(row.cells[count - 1]).empty()) --count;
    if (count > header_.size()) {
      return broken(
          Error(fmt::format("the row has {} cells, but the header has {}", count, header_.size()),
                "put a cell that holds the separator in double quotes"));
    }
    JsonWriter json;
    json.begin_object();
    for (std::size_t column = 0; column < count; ++column) {
      json.key(header_[column]);
      if (const auto structure = structure_in(header_[column], row.cells[column])) {
        json.raw(*structure);
      } else {
        json.value(without_guard(row.cells[column]));
      }
    }
    return {origin_, line, Record::Kind::fields, json.end_object().take()};
  }

  char separator_ = ',';
  bool has_carriage_returns_ = false;
  std::vector<std::string> header_row_;  // As written: files that were joined repeat it.
  std::vector<std::string> header_;
  std::size_t retry_size_ = 0;
};

}  // namespace

std::unique_ptr<Splitter> make_csv_splitter(std::shared_ptr<const RecordOrigin> origin) {
  return std::make_unique<CsvSplitter>(std::move(origin));
}

}  // namespace pith::records
