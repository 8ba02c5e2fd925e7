#include "document/baseline.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/ascii.h"
#include "text/code_points.h"
#include "text/named_lists.h"

namespace pith::document {
namespace {

/// Empty unless Unicode has a small form of every character. A comma stays, as in "²,³".
std::string small_forms(std::string_view script, Shift shift) {
  constexpr std::u32string_view full = U"0123456789+-−–(),";
  const std::u32string_view small =
      shift == Shift::up ? U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾," : U"₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎,";
  std::string forms;
  for (std::size_t position = 0; position < script.size();) {
    const std::size_t index = full.find(text::next_code_point(script, position));
    if (index == npos) return {};
    text::append_code_point(forms, small[index]);
  }
  return forms;
}

}  // namespace

std::string off_baseline(std::string_view before, std::string_view script, Shift shift) {
  const std::string_view core = trim(script);
  if (shift == Shift::none || core.empty()) return std::string(script);
  const char32_t base = text::last_code_point(before);
  const char32_t first = code_point_at(core, 0).value;
  const std::string_view space = is_space(script.back()) ? " " : "";
  // Words are compared in a folded form, in which "10⁶" would be 106 again.
  if (kind_of(base) != CharacterKind::digit) {
    std::string forms = small_forms(core, shift);
    if (!forms.empty()) return forms.append(space);
  }
  const bool is_ending = shift == Shift::up && is_listed(core, named_list("raised_endings"));
  const bool would_join = is_alphanumeric(first) || is_among(first, U"+-−–.,");
  if (is_ending || !would_join || base == 0 || is_blank(base)) return std::string(script);
  const bool several_terms = core.find_first_of(" +-/=", 1) != npos;
  return fmt::format("{}{}{}{}{}", shift == Shift::up ? '^' : '_', several_terms ? "(" : "", core,
                     several_terms ? ")" : "", space);
}

}  // namespace pith::document
