#pragma once

#include <bitset>
#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

namespace pith::document {

/// Follows which elements an HTML parser will have open, closely enough for ordinary mistakes.
/// Names are in lower case.
class OpenElements {
 public:
  std::size_t size() const { return open_.size(); }

  /// How many end tags came before that of a block inside their element, as in "<b><p></b>".
  std::size_t misnested() const { return misnested_; }

  /// `slashed`: the tag ends in "/>".
  void start(const std::string& name, bool slashed);
  void end(const std::string& name);

 private:
  /// What the elements of one name have in common.
  struct Kind {
    bool opens = false;
    bool block = false;
    bool formatting = false;
    bool foreign = false;
    bool table_part = false;
    bool ruby_part = false;
    bool bounds_scope = false;  // An end tag inside it closes nothing outside it.
    std::bitset<8> families;    // The family of omitted end tags that the element is in.
    std::bitset<8> barriers;    // The families for which it is a barrier.
  };

  const Kind& kind_of(const std::string& name);
  bool is_open(const std::string& name);

  std::unordered_map<std::string, Kind> kinds_;
  std::vector<const Kind*> open_;
  std::size_t misnested_ = 0;
};

}  // namespace pith::document
