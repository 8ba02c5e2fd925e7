#include "report/html.h"

#include <fmt/format.h>

#include "text/code_points.h"

namespace pith::report {
namespace {

constexpr std::string_view common_style = R"css(
:root { color-scheme: light dark; --ink: #1c2128; --muted: #59636e; --line: #d8dee4; --page: #fff;
  --panel: #f6f8fa; --accent: #2563c9; --good: #1a7f37; --bad: #c4262e; --mark: #fdeea3; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --muted: #9aa5b1; --line: #353c45; --page: #0f1318; --panel: #181e25;
    --accent: #6ea8ff; --good: #4ac26b; --bad: #ff7b72; --mark: #5a4a10; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 2rem 1.25rem 4rem; max-width: 64rem; color: var(--ink);
  background: var(--page); font: 15px/1.55 system-ui, sans-serif; }
h1 { font-size: 1.6rem; margin: 0 0 .25rem; overflow-wrap: anywhere; }
h2 { font-size: 1.15rem; margin: 0 0 .6rem; overflow-wrap: break-word; }
h3 { font-size: .95rem; margin: 0 0 .3rem; }
section { margin-top: 2rem; }
table { border-collapse: collapse; width: 100%; }
th, td { padding: .4rem .7rem; text-align: left; border-bottom: 1px solid var(--line); }
th { color: var(--muted); font-size: .85rem; font-weight: 600; }
mark { background: var(--mark); color: inherit; border-radius: 3px; }
code { font-size: .85em; overflow-wrap: anywhere; }
.muted { color: var(--muted); }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.good { color: var(--good); }
.bad { color: var(--bad); }
.text { white-space: pre-wrap; overflow-wrap: anywhere; unicode-bidi: plaintext; }
)css";

std::string_view entity_of(char32_t code) {
  switch (code) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '"':
      return "&quot;";
    case '\'':
      return "&#39;";
    default:
      const bool control = code < ' ' && code != '\n' && code != '\t' && code != '\r';
      return control || code == 0xFFFE || code == 0xFFFF ? "\uFFFD" : "";
  }
}

}  // namespace

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (std::size_t position = 0; position < text.size();) {
    const char32_t code = text::next_code_point(text, position);
    const std::string_view entity = entity_of(code);
    if (entity.empty()) {
      text::append_code_point(escaped, code);
    } else {
      escaped += entity;
    }
  }
  return escaped;
}

std::pair<std::string, std::string> html_frame(std::string_view title, std::string_view style) {
  return {fmt::format(R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}{}</style>
</head>
<body>
)html",
                      escape_markup(title), common_style, style),
          "</body>\n</html>\n"};
}

std::string html_page(std::string_view title, std::string_view body, std::string_view style) {
  const auto [begin, end] = html_frame(title, style);
  return fmt::format("{}{}{}", begin, body, end);
}

}  // namespace pith::report
