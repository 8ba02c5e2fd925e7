#pragma once

#include <string>
#include <vector>

#include "check/dictionary.h"
#include "text/sentences.h"

namespace pith::check {

/// The sentences of a summary that assert something: all but a preamble such as "Here is a
/// summary:", and without their bullets.
std::vector<SentenceRange> find_claims(const std::string& summary, Dictionary& dictionary);

}  // namespace pith::check
