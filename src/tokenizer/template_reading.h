#pragma once

#include <string>
#include <string_view>

#include "tokenizer/tokenizer.h"

namespace pith::tokenizer {

/// The ways in which chat templates of one format differ.
struct TemplateHabits {
  /// Empty if the conversation starts with none.
  std::string start_token;
  /// What the system says when the caller gives it nothing to say. Empty for no such turn.
  std::string system_message;
  /// An empty thought, where that is how the model is told not to think aloud.
  std::string start_of_answer;
  /// Whether messages lose the white space around them.
  bool trims = false;
};

/// Finds them among the template's strings, and runs nothing. A system message stands between
/// `system_start` and `end`. Throws if the template has prose that none of them accounts for.
TemplateHabits read_habits(const ChatTemplate& written, std::string_view system_start,
                           std::string_view end);

}  // namespace pith::tokenizer
