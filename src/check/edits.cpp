#include "check/edits.h"

#include <algorithm>

#include "io/ascii.h"

namespace pith::check {

std::string apply_edits(const std::string& summary, std::span<const Edit> edits) {
  std::string fixed;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    if (edit.begin > done) fixed.append(summary, done, edit.begin - done);
    fixed += edit.after;
    done = edit.end;
    if (edit.kind != EditKind::remove) continue;
    // A sentence that had a line to itself takes the line along, with its bullet.
    const std::size_t line = fixed.rfind('\n') + 1;
    const bool starts_line =
        std::ranges::none_of(fixed.substr(line),
                             [](char byte) { return io::is_letter(byte) || (byte & 0x80) != 0; }) ||
        io::trim(fixed.substr(line)) == "•";
    done = std::min(summary.find_first_not_of(" \t\r", done), summary.size());
    if (done < summary.size() && summary[done] != '\n') continue;
    fixed.resize(starts_line ? line : fixed.find_last_not_of(' ') + 1);
    if (starts_line && done < summary.size()) ++done;
  }
  fixed.append(summary, done);
  while (fixed.ends_with('\n') && !summary.ends_with('\n')) fixed.pop_back();
  return fixed;
}

}  // namespace pith::check
