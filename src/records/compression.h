#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace pith::records {

/// Decompresses one member of a file. Concatenated files have several.
class Decompressor {
 public:
  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  /// Removes what it reads from the front of `input`, and what it fills from the front of
  /// `output`. Returns whether the member has ended, with the right checksum. Throws for damage.
  virtual bool step(std::span<char>& input, std::span<char>& output) = 0;
};

struct Compression {
  std::string_view name;
  std::string_view extension;
  std::unique_ptr<Decompressor> (*start_member)();
};

/// The compression that the path's last extension names, if any.
const Compression* compression_of_path(std::string_view path);

/// The compression whose signature `start` has, if any.
const Compression* compression_of_start(std::string_view start);
/// Whether more bytes could make `start` a signature.
bool is_partial_signature(std::string_view start);

}  // namespace pith::records
