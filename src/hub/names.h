#pragma once

#include <string_view>

// Names from users and servers become paths and URLs, so each is checked first.

namespace pith::hub {

/// A model has at least one of these two files.
inline constexpr std::string_view model_config_file = "config.json";
inline constexpr std::string_view adapter_config_file = "adapter_config.json";

/// "name" or "owner/name", by the hub's rules.
bool is_model_name(std::string_view name);
/// Forty lower-case hexadecimal digits.
bool is_commit(std::string_view text);
bool is_hexadecimal(std::string_view text);
/// A path that stays inside its folder: a file of a model, or a revision such as "refs/pr/18".
bool is_inner_path(std::string_view path);
/// A server's tag for a file's content, which names its blob.
bool is_blob_name(std::string_view name);

}  // namespace pith::hub
