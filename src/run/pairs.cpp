#include "run/pairs.h"

namespace pith::run {

bool take_pair(RecordReader& reader, const std::function<void(const Record&)>& take,
               const std::string& refusal, Listener& listener) {
  // A wrong field name is the same fault in each of a million records.
  constexpr int most_faults = 20;
  int faults = 0;
  while (const std::optional<Record> record = reader.next()) {
    try {
      if (!record->error() && record->kind() != Record::Kind::fields) {
        throw Error("found plain text; expected records with a document and a summary")
            .at(record->place());
      }
      take(*record);
      if (faults == 0) return true;
    } catch (const Error& error) {
      listener.error(listener.describe(error));
      if (++faults == most_faults) throw Error(refusal + ", and the rest was not read");
    }
  }
  if (faults > 0) throw Error(refusal);
  return false;
}

std::vector<FitExample> read_pairs(RecordReader& reader, const std::string& refusal,
                                   Listener& listener) {
  std::vector<FitExample> examples;
  const auto take = [&](const Record& record) {
    examples.push_back({record.documents(), record.texts(FieldRole::reference)});
  };
  while (take_pair(reader, take, refusal, listener)) continue;
  return examples;
}

}  // namespace pith::run
