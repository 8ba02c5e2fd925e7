#pragma once

#include <string>
#include <string_view>

#include "pith/check.h"

// What a run of `pith check` keeps of each record in its journal, so that the gates and reports of
// a resumed run cover it. The output will not do: it may be text, or leave records out.

namespace pith::cli {

/// The parts of an assessment that an Audit reads, as one line of JSON.
std::string memo_of(const Assessment& assessment, std::string_view summary);

/// Throws if the memo is about another summary.
Assessment assessment_of(std::string_view memo, std::string_view summary);

}  // namespace pith::cli
