#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pith/fit.h"
#include "pith/listener.h"
#include "pith/records.h"

namespace pith::run {

/// Calls `take` with the next record that has fields, and says whether there was one. If a record
/// is broken, or `take` refuses it, the rest are read too and their faults are reported. Then it
/// throws `refusal`.
bool take_pair(RecordReader& reader, const std::function<void(const Record&)>& take,
               const std::string& refusal, Listener& listener);

/// Each record's documents and references, read in that way.
std::vector<FitExample> read_pairs(RecordReader& reader, const std::string& refusal,
                                   Listener& listener);

}  // namespace pith::run
