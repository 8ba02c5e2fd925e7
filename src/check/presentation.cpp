#include "check/presentation.h"

#include <algorithm>

#include <fmt/format.h>

#include "document/document.h"
#include "records/sink.h"
#include "report/html.h"
#include "report/numbers.h"

namespace pith::check {
namespace {

using report::escape_markup;
using report::Tone;

void write_signals(JsonWriter& json, const Signals& signals) {
  json.begin_object();
  if (signals.first_entailment) json.field("first_entailment", *signals.first_entailment);
  if (signals.entailment) json.field("entailment", *signals.entailment);
  if (signals.contradiction) json.field("contradiction", *signals.contradiction);
  json.field("copied", static_cast<float>(signals.copied)).field("new_words", signals.new_words);
  json.field("missing_facts", signals.missing_facts)
      .field("missing_numbers", signals.missing_numbers)
      .field("hedged", static_cast<float>(signals.hedged))
      .field("misplacement", static_cast<float>(signals.misplacement))
      .field("verbatim", signals.verbatim)
      .field("misplaced", signals.misplaced)
      .end_object();
}

void write_claim(JsonWriter& json, const Claim& claim) {
  json.begin_object().field("text", claim.text).field("begin", claim.begin).field("end", claim.end);
  json.field("score", static_cast<float>(claim.score)).field("verdict", name_of(claim.verdict));
  write_evidence(json.key("evidence"), claim.evidence);
  json.key("spans").begin_array();
  for (const Span& span : claim.spans) {
    json.begin_object().field("text", span.text).field("kind", name_of(span.kind));
    json.field("begin", span.begin).field("end", span.end).end_object();
  }
  write_signals(json.end_array().key("signals"), claim.signals);
  json.end_object();
}

/// The passage with `plain(text)` outside its highlights and `mark(text, tone)` inside.
template <typename Plain, typename Mark>
std::string rendered(const report::Passage& passage, const Plain& plain, const Mark& mark) {
  const std::string_view text = passage.text;
  std::string result;
  std::size_t done = 0;
  for (const auto [begin, end, tone] : passage.highlights) {
    result += plain(text.substr(done, begin - done));
    result += mark(text.substr(begin, end - begin), tone);
    done = end;
  }
  return result += plain(text.substr(done));
}

std::string missing_facts(const Claim& claim) {
  std::string list;
  for (const Span& span : claim.spans) {
    if (span.kind == SpanKind::words) continue;
    list += fmt::format("{}{} ({})", list.empty() ? "" : ", ", document::unwrap(span.text),
                        name_of(span.kind));
  }
  return list;
}

std::string claim_as_text(const Claim& claim, std::string_view summary, bool styled) {
  using records::Style;
  const auto paint = [styled](std::string_view text, Style style) {
    return styled ? records::with_style(text, style) : std::string(text);
  };
  const auto mark = [&](std::string_view text, Tone tone) {
    return styled ? paint(text, tone == Tone::bad ? Style::alarm : Style::underlined)
                  : fmt::format("[{}]", text);
  };
  const Style style = claim.is_flagged()                    ? Style::bad
                      : claim.verdict == Verdict::supported ? Style::good
                                                            : Style::faint;
  std::string text = fmt::format(
      "{}  {:.2f}  {}\n", paint(fmt::format("{:12}", name_of(claim.verdict)), style), claim.score,
      document::unwrap(rendered(marked(claim, summary), std::identity(), mark)));
  const auto add_line = [&](std::string_view label, std::string_view line) {
    text += paint(fmt::format("{:>18}  {}", label, line), Style::faint) + '\n';
  };
  if (const std::string list = missing_facts(claim); !list.empty()) add_line("source lacks:", list);
  for (const Citation& citation : claim.evidence) {
    if (!claim.signals.verbatim) add_line("source:", citation.text);
  }
  return text;
}

/// Ends the claim's cell, and its row.
std::string evidence_cell(const Claim& claim) {
  std::string html = "</td><td>";
  for (const Citation& citation : claim.evidence) {
    html += "<p dir=\"auto\">" + escape_markup(citation.text) + "</p>";
  }
  if (claim.evidence.empty()) html += "<p class=\"muted\">Nothing like it.</p>";
  return html + "</td></tr>\n";
}

}  // namespace

void write_evidence(JsonWriter& json, const std::vector<Citation>& evidence) {
  json.begin_array();
  for (const Citation& citation : evidence) {
    json.begin_object().field("text", citation.text).field("source", citation.source);
    json.field("begin", citation.begin).field("end", citation.end).end_object();
  }
  json.end_array();
}

void write_edits(JsonWriter& json, const std::vector<Edit>& edits) {
  json.begin_array();
  for (const Edit& edit : edits) {
    json.begin_object().field("kind", name_of(edit.kind)).field("claim", edit.claim);
    json.field("begin", edit.begin).field("end", edit.end);
    json.field("before", edit.before).field("after", edit.after).end_object();
  }
  json.end_array();
}

void write_assessment(JsonWriter& json, const Assessment& assessment) {
  json.field("faithfulness", static_cast<float>(assessment.faithfulness)).key("supported");
  assessment.supported ? json.value(*assessment.supported) : json.raw("null");
  json.key("claims").begin_array();
  for (const Claim& claim : assessment.claims) write_claim(json, claim);
  json.end_array();
}

std::string tally_of(const Assessment& assessment) {
  const std::vector<Claim>& claims = assessment.claims;
  std::string tally =
      fmt::format("{} of {} flagged", std::ranges::count_if(claims, &Claim::is_flagged),
                  report::counted(claims.size(), "sentence"));
  for (const Verdict verdict : {Verdict::doubtful, Verdict::unverified}) {
    const auto count = std::ranges::count(claims, verdict, &Claim::verdict);
    if (count > 0) tally += fmt::format(", {} {}", count, name_of(verdict));
  }
  return tally;
}

std::string describe(const Edit& edit) {
  const std::string text =
      fmt::format("{} \"{}\"", name_of(edit.kind), document::unwrap(edit.before));
  return edit.kind == EditKind::remove ? text : fmt::format("{} -> \"{}\"", text, edit.after);
}

report::Passage marked(const Claim& claim, std::string_view summary) {
  report::Passage passage{std::string(name_of(claim.verdict)),
                          std::string(summary.substr(claim.begin, claim.end - claim.begin))};
  for (const Span& span : claim.spans) {
    // Where nothing is flagged, new wording may be a mere paraphrase.
    if (span.kind == SpanKind::words && !claim.is_flagged()) continue;
    const std::size_t begin = span.begin - claim.begin;
    // Words that fold out of one character, as with "½", share its bytes.
    if (!passage.highlights.empty() && begin < passage.highlights.back().end) continue;
    passage.highlights.push_back(
        {begin, span.end - claim.begin, span.kind == SpanKind::words ? Tone::strong : Tone::bad});
  }
  return passage;
}

std::string as_text(const Assessment& assessment, std::string_view summary, bool styled) {
  std::string text;
  for (const Claim& claim : assessment.claims) text += claim_as_text(claim, summary, styled);
  return records::without_log_commands(text) +
         fmt::format("\nfaithfulness  {:.2f}  {}", assessment.faithfulness, tally_of(assessment));
}

std::string as_html(const Assessment& assessment, std::string_view summary,
                    std::string_view title) {
  std::string html = fmt::format(
      "<section>\n<h2>{}</h2>\n<p class=\"muted\">Faithfulness {:.2f}: {}. {}</p>\n"
      "<table class=\"claims\"><tr><th>Verdict</th><th>Summary</th><th>Source</th></tr>\n",
      escape_markup(title), assessment.faithfulness, tally_of(assessment),
      escape_markup(assessment.note));
  const auto mark = [](std::string_view text, Tone tone) {
    return fmt::format("<mark{}>{}</mark>", tone == Tone::bad ? " class=\"fact\"" : "",
                       escape_markup(text));
  };
  for (std::size_t index = 0; index < assessment.claims.size(); ++index) {
    const Claim& claim = assessment.claims[index];
    const char* tone = claim.verdict == Verdict::supported ? "good" : "muted";
    html += fmt::format(R"(<tr><td><b class="{}">{}</b><br>{:.2f}</td><td><p dir="auto">{}</p>)",
                        claim.is_flagged() ? "bad" : tone, name_of(claim.verdict), claim.score,
                        rendered(marked(claim, summary), escape_markup, mark));
    for (const Edit& edit : assessment.edits) {
      if (edit.claim == index)
        html += "<p class=\"good\">" + escape_markup(describe(edit)) + "</p>";
    }
    html += evidence_cell(claim);
  }
  return html + "</table>\n</section>\n";
}

std::string citations_as_html(const std::vector<Claim>& claims, std::string_view title) {
  std::string html = fmt::format(
      "<section>\n<h2>{}</h2>\n<table class=\"claims\"><tr><th>Summary</th><th>Source</th></tr>\n",
      escape_markup(title));
  for (const Claim& claim : claims) {
    html += fmt::format(R"(<tr><td><p dir="auto">{}</p>)", escape_markup(claim.text));
    html += evidence_cell(claim);
  }
  return html + "</table>\n</section>\n";
}

std::string_view html_style() {
  return R"css(
.claims { table-layout: fixed; }
.claims th:first-child { width: 9rem; }
.claims td { vertical-align: top; overflow-wrap: break-word; }
.claims p { margin: 0 0 .4rem; }
@media (max-width: 40rem) {
  .claims tr, .claims td { display: block; border: 0; padding: .15rem 0; }
  .claims tr { border-bottom: 1px solid var(--line); }
  .claims tr:first-child, .claims br { display: none; }
  .claims b { margin-right: .5rem; }
  .claims td:last-child { color: var(--muted); padding-left: 1rem; }
}
mark.fact { background: #f0443c40; text-decoration: underline dotted var(--bad) 2px; }
)css";
}

}  // namespace pith::check
