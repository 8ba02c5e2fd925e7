#pragma once

#include <cstddef>

// What this process may use of the machine, or of its container.

namespace pith {

/// The cores, given its affinity and its container's quota.
int available_threads();

/// The bytes that it could take now without swapping or passing a limit.
std::size_t available_memory();

}  // namespace pith
