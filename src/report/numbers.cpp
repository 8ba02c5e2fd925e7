#include "report/numbers.h"

#include <cmath>

#include <fmt/format.h>

namespace pith::report {

std::string with_commas(std::size_t count) {
  if (count < 1000) return std::to_string(count);
  return fmt::format("{},{:03}", with_commas(count / 1000), count % 1000);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string duration(double seconds) {
  const long long whole = std::llround(std::ceil(seconds));
  if (whole < 100) return fmt::format("{} s", whole);
  if (whole < 6000) return fmt::format("{} min", (whole + 30) / 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::string p_value(double p) {
  return p < 0.001 ? "<0.001" : fmt::format("{:.3f}", p);
}

std::string NumberStyle::value(const Quantity& quantity, double number) const {
  return fmt::format("{:.{}f}", number * scale(quantity),
                     quantity.is_share && !percent ? decimals : decimals - 2);
}

std::string NumberStyle::change(const Quantity& quantity, double number) const {
  return fmt::format("{}{}", number > 0 ? "+" : "", value(quantity, number));
}

}  // namespace pith::report
