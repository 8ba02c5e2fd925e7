#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <string_view>
#include <unordered_map>

namespace pith {

/// The lists of data/languages, whose README explains each.
enum class WordRole : std::uint8_t {
  stop,
  title,
  numbering,
  abbreviation,
  speech,
  ordinals,
  spoken,
  backward
};

/// The roles of one word.
class WordRoles {
 public:
  bool has(WordRole role) const { return (bits_ >> static_cast<int>(role) & 1) != 0; }
  void add(WordRole role) { bits_ |= 1 << static_cast<int>(role); }

 private:
  std::uint8_t bits_ = 0;
};

/// The stop words and abbreviations of one language, indexed on first use. Thread-safe.
class WordLists {
 public:
  /// English lists serve a language that has none, since its text quotes English most.
  static const WordLists& of(std::string_view code);
  static std::span<const WordLists> all();

  std::string_view code() const { return code_; }
  std::string_view name() const { return name_; }

  /// `word` is folded, as by fold_word().
  WordRoles roles(std::string_view word) const;
  bool is_stop_word(std::string_view word) const { return roles(word).has(WordRole::stop); }
  /// Whether "3." means "third".
  bool has_dotted_ordinals() const { return roles("yes").has(WordRole::ordinals); }

  void for_each_word(const std::function<void(WordRole, std::string_view)>& visit) const;

 private:
  std::string_view code_;
  std::string_view name_;
  std::string_view lines_;
  mutable std::once_flag indexed_;
  mutable std::unordered_map<std::string_view, WordRoles> index_;
};

}  // namespace pith
