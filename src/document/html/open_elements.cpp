#include "document/html/open_elements.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

#include "base/ascii.h"
#include "document/html/tags.h"

namespace pith::document {
namespace {

/// The void elements, and those of which a page has one however often it starts them.
constexpr std::string_view unopened_tags =
    "area base br col embed hr img input link meta param source track wbr frame basefont html head "
    "body";

/// Elements whose end tags may be omitted: the start of one ends another, unless one of the
/// `barriers` was opened after that.
struct Family {
  std::string_view tags;
  std::string_view barriers;
};

constexpr std::array<Family, 8> families = {{
    {"p", "button object table template"},
    {"li", "article blockquote button dd dl dt object ol section table template ul"},
    {"dd dt", "article blockquote button dl li object ol section table template ul"},
    {"td th", "table"},
    {"tr", "table"},
    {row_group_tags, "table"},
    {"option optgroup", "select"},
    {"rb rt rp", "ruby"},
}};

}  // namespace

const OpenElements::Kind& OpenElements::kind_of(const std::string& name) {
  const auto [place, is_new] = kinds_.try_emplace(name);
  Kind& kind = place->second;
  if (!is_new) return kind;
  kind.opens = !is_listed(name, unopened_tags);
  kind.block = is_listed(name, block_tags);
  kind.formatting = is_listed(name, formatting_tags);
  kind.table_part = is_listed(name, "td th tr caption") || is_listed(name, row_group_tags);
  kind.ruby_part = is_listed(name, "rb rt rp");
  kind.bounds_scope = is_listed(name, "table object marquee applet template");
  kind.foreign = is_listed(name, "svg math");
  for (std::size_t family = 0; family < families.size(); ++family) {
    kind.families[family] = is_listed(name, families[family].tags);
    kind.barriers[family] = is_listed(name, families[family].barriers);
  }
  return kind;
}

bool OpenElements::is_open(const std::string& name) {
  return std::ranges::find(open_, &kind_of(name)) != open_.end();
}

void OpenElements::start(const std::string& name, bool slashed) {
  const Kind& kind = kind_of(name);
  if (!kind.opens) return;
  // Outside SVG and MathML, "<span/>" closes nothing.
  if (slashed && (kind.foreign || std::ranges::any_of(open_, &Kind::foreign))) return;
  if (name == "a" || name == "nobr") end(name);
  // Outside their parents, the parts of a table are ignored, and those of a ruby end nothing.
  if (kind.table_part && !is_open("table")) return;
  if (kind.families.any() && (!kind.ruby_part || is_open("ruby"))) {
    const auto found = std::find_if(open_.rbegin(), open_.rend(), [&](const Kind* other) {
      return ((other->families | other->barriers) & kind.families).any();
    });
    if (found != open_.rend() && (*found)->families == kind.families) {
      open_.erase(found.base() - 1, open_.end());
    }
  }
  open_.push_back(&kind);
}

void OpenElements::end(const std::string& name) {
  const Kind& kind = kind_of(name);
  const auto found = std::find(open_.rbegin(), open_.rend(), &kind);
  if (found == open_.rend()) return;
  if (!kind.table_part && name != "table" && name != "template" &&
      std::any_of(open_.rbegin(), found, std::mem_fn(&Kind::bounds_scope))) {
    return;
  }
  // An inline end tag leaves the blocks inside it open.
  if (kind.block || std::none_of(open_.rbegin(), found, std::mem_fn(&Kind::block))) {
    open_.erase(found.base() - 1, open_.end());
  } else if (kind.formatting) {
    open_.erase(found.base() - 1);
    ++misnested_;
  }
}

}  // namespace pith::document
