#pragma once

#include <map>
#include <string_view>

namespace pith::checkpoint {

/// The members of a zip or zip64 archive, as views of `archive`, by name. A compressed or encrypted
/// member is an error, since torch.save writes none and tensors are read where they lie.
///
/// No library does this job: libzip does not tell where a member lies, and Debian 12's minizip
/// misreads zip64 on 64-bit systems.
std::map<std::string_view, std::string_view> stored_members(std::string_view archive);

}  // namespace pith::checkpoint
