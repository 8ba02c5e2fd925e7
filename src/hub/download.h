#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "hub/cache.h"
#include "hub/client.h"

namespace pith::hub {

/// Such as "1.6 GB".
std::string format_size(std::uint64_t bytes);

/// Puts a file in its snapshot, whole and verified. Fetches only what no earlier run and no other
/// process has fetched. `progress` gets the bytes so far.
void download(Client& client, const Repository& repository, const RemoteFile& file,
              const std::function<void(std::uint64_t)>& progress);

}  // namespace pith::hub
