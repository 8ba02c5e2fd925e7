#pragma once

#include <string>
#include <string_view>

namespace pith::document {

/// Whether text starts as a mailbox does, or with headers that only raw mail has.
bool starts_as_mail(std::string_view start);

/// Removes the first message from a mailbox, and returns it without the mailbox's separator and
/// escapes. Bytes that are no mailbox are one message.
std::string take_message(std::string_view& mailbox);

}  // namespace pith::document
