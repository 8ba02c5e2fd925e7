#include "hub/checksum.h"

#include <algorithm>
#include <array>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include "base/shared_library.h"
#include "hub/names.h"

namespace pith::hub {
namespace {

std::string digest(const FileDescriptor& file, const char* method, std::string_view prefix) {
  static const SharedLibrary crypto("libcrypto", OPENSSL_SHLIB_VERSION, "download", "OpenSSL");
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(
      PITH_FUNCTION(crypto, EVP_MD_CTX_new)(), PITH_FUNCTION(crypto, EVP_MD_CTX_free));
  const auto check = [&](int status) {
    if (status != 1) throw Error(fmt::format("OpenSSL cannot compute {}", method));
  };
  const auto update = PITH_FUNCTION(crypto, EVP_DigestUpdate);
  check(PITH_FUNCTION(crypto, EVP_DigestInit)(context.get(),
                                              PITH_FUNCTION(crypto, EVP_get_digestbyname)(method)));
  check(update(context.get(), prefix.data(), prefix.size()));
  std::string buffer(1 << 18, '\0');
  for (std::size_t offset = 0, end = file.size(); offset < end; offset += buffer.size()) {
    const std::size_t count = std::min(buffer.size(), end - offset);
    file.read_at(offset, buffer.data(), count);
    check(update(context.get(), buffer.data(), count));
  }
  std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
  unsigned size = 0;
  check(PITH_FUNCTION(crypto, EVP_DigestFinal)(context.get(), bytes.data(), &size));
  return fmt::format("{:02x}", fmt::join(bytes.data(), bytes.data() + size, ""));
}

}  // namespace

bool has_content(const FileDescriptor& file, std::optional<std::uint64_t> size,
                 std::string_view blob) {
  if (size && file.size() != size) return false;
  if (!is_hexadecimal(blob)) return true;
  if (blob.size() == 64) return digest(file, "SHA256", "") == blob;
  if (blob.size() != 40) return true;
  return digest(file, "SHA1", fmt::format("blob {}", file.size()) + '\0') == blob;
}

}  // namespace pith::hub
