#pragma once

#include <span>

#include "decode/settings.h"

namespace pith::check {

/// Lets a model write only the names, numbers and dates that `input` has. It refers to `tokenizer`.
decode::TokenFilter copying_only(const tokenizer::Tokenizer& tokenizer,
                                 std::span<const tokenizer::Token> input);

}  // namespace pith::check
