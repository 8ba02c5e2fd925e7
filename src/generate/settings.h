#pragma once

#include <optional>

#include "decode/settings.h"
#include "generate/checkpoint.h"
#include "pith/generate.h"

namespace pith {

/// The user's options over `task`'s settings, over the checkpoint's own, over the built-in ones.
decode::Settings resolve_settings(const Checkpoint& checkpoint, const DecodingOptions& options,
                                  const std::optional<checkpoint::Config>& task = std::nullopt);

}  // namespace pith
