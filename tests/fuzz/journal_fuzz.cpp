// Needs: base text json document records
#include "fuzz/target.h"
#include "run/journal/journal.h"

namespace pith::fuzz {

const Target journal_target("journal", [](std::string_view input) {
  run::JournalEnd::parse(input);
  const std::string_view first = input.substr(0, input.find('\n') + 1);
  const std::string_view rest = input.substr(first.size());
  if (const auto entry = run::JournalEntry::parse(rest.substr(0, rest.find('\n') + 1))) {
    std::string line;
    entry->append_line(line);
    const auto again = run::JournalEntry::parse(line);
    require(again && again->size == entry->size && again->memo == entry->memo,
            "an entry reads back");
  }
  const run::JournalHeader header = run::JournalHeader::parse(first);
  require(run::JournalHeader::parse(header.line()).seed == header.seed, "a header reads back");
});

}  // namespace pith::fuzz
