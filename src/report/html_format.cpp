#include <fmt/format.h>

#include "report/formats.h"
#include "report/html.h"
#include "report/plots.h"

namespace pith::report {
namespace {

constexpr std::string_view style = R"css(
header p, .note { margin: .4rem 0 0; color: var(--muted); overflow-wrap: anywhere; }
.note { font-size: .85rem; }
.card { border: 1px solid var(--line); border-radius: 8px; padding: .9rem 1.1rem; }
.verdict { border-left: 5px solid var(--good); background: var(--panel); }
.verdict.failed { border-left-color: var(--bad); }
.check { display: grid; grid-template-columns: 3.2rem 1fr; margin-top: .45rem; overflow-wrap: anywhere; }
.check ul { margin: .2rem 0 0; padding-left: 1.1rem; color: var(--muted); font-size: .9rem; }
.warning { border-left: 5px solid #d4a017; margin: .6rem 0 0; }
.scroll { overflow-x: auto; }
td.strong, td.good, td.bad { font-weight: 600; }
td sup { position: absolute; }
.plots { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(min(100%, 24rem), 1fr)); }
figure { margin: 0; }
figcaption { font-weight: 600; font-size: .9rem; margin-bottom: .5rem; }
svg { display: block; width: 100%; }
svg text { fill: var(--muted); font-size: 12px; }
.grid { stroke: var(--line); }
.zero { stroke: var(--muted); }
.ink { fill: currentColor; }
.ink.plain, .ink.strong { color: var(--accent); }
.curve { fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linejoin: round; }
.range { stroke: currentColor; stroke-width: 9; opacity: .35; }
article { margin-top: 1rem; break-inside: avoid; }
article h3 { display: flex; flex-wrap: wrap; gap: 0 1rem; justify-content: space-between; overflow-wrap: anywhere; }
article p { margin: .1rem 0; font-size: .9rem; overflow-wrap: anywhere; }
.passages { display: grid; gap: 1.2rem; margin-top: .7rem; padding-top: .7rem; border-top: 1px solid var(--line);
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 15rem), 1fr)); font-size: .92rem; }
h4 { margin: 0 0 .2rem; color: var(--muted); font-size: .75rem; letter-spacing: .04em; text-transform: uppercase; }
mark.good { color: inherit; background: #2da44e45; text-decoration: underline var(--good) 2px; }
mark.bad { color: inherit; background: #f0443c40; text-decoration: underline dotted var(--bad) 2px; }
footer { margin-top: 2rem; color: var(--muted); }
)css";

std::string element(std::string_view tag, std::string_view classes, std::string_view text) {
  return fmt::format(R"(<{0} class="{1}">{2}</{0}>)", tag, classes, escape_markup(text));
}

std::string checks_of(const Report& report) {
  if (report.checks.empty()) return {};
  const bool failed = report.failures() > 0;
  std::string html = element("h2", failed ? "bad" : "good", report.verdict());
  for (const Check& check : report.checks) {
    std::string rows;
    for (const Finding& finding : check.findings) {
      rows += element("li", "plain", finding.where.text() + ": " + finding.message);
    }
    html += fmt::format(R"(<div class="check">{}<div><b>{}</b>: {}{}</div></div>)",
                        check.passed ? element("b", "good", "pass") : element("b", "bad", "FAIL"),
                        escape_markup(check.name), escape_markup(check.message),
                        rows.empty() || check.findings_are_examples ? "" : "<ul>" + rows + "</ul>");
  }
  return fmt::format("<section class=\"card verdict{}\">{}</section>\n", failed ? " failed" : "",
                     html);
}

std::string table_of(const Table& table) {
  std::string html = "<tr>";
  for (const std::string& name : table.header) {
    html += element("th", &name == table.header.data() ? "plain" : "number", name);
  }
  for (const std::vector<Cell>& row : table.rows) {
    html += "</tr>\n<tr>";
    for (const Cell& cell : row) {
      html += fmt::format(R"(<td class="{}{}">{}{}</td>)", &cell == row.data() ? "" : "number ",
                          class_of(cell.tone), escape_markup(cell.text),
                          cell.starred ? "<sup>*</sup>" : "");
    }
  }
  return fmt::format(
      "<section><h2>{}</h2><div class=\"scroll\"><table>{}</tr></table></div>{}</section>\n",
      escape_markup(table.title), html, element("p", "note", table.note));
}

std::string plots_of(const Report& report) {
  std::string html;
  const auto add = [&](const auto& plot) {
    html += fmt::format("<figure class=\"card\"><figcaption>{}</figcaption>{}</figure>\n",
                        escape_markup(plot.title), as_svg(plot));
  };
  for (const IntervalPlot& plot : report.interval_plots) {
    if (!plot.entries.empty()) add(plot);
  }
  for (const Histogram& plot : report.histograms) {
    if (!plot.values.empty()) add(plot);
  }
  for (const LinePlot& plot : report.line_plots) add(plot);
  return fmt::format("<section class=\"plots\">{}</section>\n", html);
}

std::string highlighted(const Passage& passage) {
  const std::string_view text = passage.text;
  if (text.empty()) return element("i", "muted", "(empty)");
  std::string html;
  std::size_t done = 0;
  for (const Highlight& highlight : passage.highlights) {
    if (highlight.begin < done) continue;
    html += escape_markup(text.substr(done, highlight.begin - done)) +
            element("mark", class_of(highlight.tone),
                    text.substr(highlight.begin, highlight.end - highlight.begin));
    done = highlight.end;
  }
  return html + escape_markup(text.substr(done));
}

std::string side_by_side(const std::vector<Passage>& passages) {
  std::string html;
  for (const Passage& passage : passages) {
    html += fmt::format(R"(<div>{}<div class="text">{}</div></div>)",
                        element("h4", class_of(passage.tone), passage.label), highlighted(passage));
  }
  return html.empty() ? "" : "<div class=\"passages\">" + html + "</div>";
}

std::string example_of(const Example& example) {
  std::string html = fmt::format("<h3>{}{}</h3>", element("span", "plain", example.where.text()),
                                 element("span", "muted", example.headline));
  for (const auto& [label, text] : example.details) {
    if (!example.rows.empty()) break;
    html += fmt::format("<p>{} {}</p>", element("b", class_of(label.tone), label.text + ":"),
                        escape_markup(text));
  }
  html += side_by_side(example.passages);
  for (const std::vector<Passage>& row : example.rows) html += side_by_side(row);
  return fmt::format("<article class=\"card\">{}</article>\n", html);
}

}  // namespace

std::string as_html(const Report& report) {
  std::string body = fmt::format("<header><h1>{}</h1>", escape_markup(report.subtitle));
  for (const std::string& fact : report.facts) body += element("p", "plain", fact);
  body += "</header>\n" + checks_of(report);
  for (const std::string& warning : report.warnings) {
    body += element("p", "card warning", "Warning: " + warning);
  }
  for (const Table& table : report.tables) body += table_of(table);
  body += plots_of(report);
  if (!report.examples.empty()) {
    body += fmt::format("<section><h2>{}</h2><p class=\"note\">{}</p>\n",
                        escape_markup(report.examples_title), highlighted(report.legend));
    for (const Example& example : report.examples) body += example_of(example);
    body += "</section>\n";
  }
  body += fmt::format("<footer>{} <code>{}</code></footer>\n", escape_markup(report.title),
                      escape_markup(report.signature));
  return html_page(report.title + ": " + report.subtitle, body, style);
}

}  // namespace pith::report
