#include "check/claims.h"
#include "check/plain_summary.h"
#include "summarize/clean/clean.h"
#include "text/characters.h"
#include "text/language.h"

namespace pith::summarizing {

std::string substance_of(std::string_view answer, bool cut) {
  const check::PlainSummary unmarked(answer);
  // A chat model wraps no lines, so each is a paragraph.
  const std::string plain = replace_all(unmarked.text(), "\n", "\n\n");
  check::Dictionary dictionary(detect_language(plain));
  std::string lines;
  for (const check::ClaimPlace& claim : check::find_claims(plain, dictionary)) {
    const std::string_view text = claim.range.in(plain);
    const bool leads_in = text.ends_with(':') || text.ends_with("：");
    if (claim.kind == check::ClaimPlace::Kind::sentence && !leads_in) lines.append(text) += '\n';
  }
  if (cut && !lines.empty()) lines.pop_back();
  return lines;
}

}  // namespace pith::summarizing
