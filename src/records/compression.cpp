#include "records/compression.h"

#include <algorithm>
#include <array>
#include <bit>
#include <new>

#include <bzlib.h>
#include <fmt/format.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "base/shared_library.h"

namespace pith::records {
namespace {

using namespace std::string_view_literals;

Error damage(std::string_view name) {
  return Error(fmt::format("the {} data is damaged", name));
}

Error window_error(std::string_view command) {
  return Error(fmt::format("decompressing it needs more memory than the limit of {} MiB",
                           max_compression_window_bytes / mebibyte),
               fmt::format("pipe it in with: {}", command));
}

/// Calls `code` on the stream of zlib, bzip2 or liblzma, which name their cursors alike.
template <typename Stream, typename Code>
auto advance(Stream& stream, std::span<char>& input, std::span<char>& output, const Code& code) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(input.data());
  stream.avail_in = static_cast<unsigned>(input.size());
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(output.data());
  stream.avail_out = static_cast<unsigned>(output.size());
  const auto status = code(&stream);
  input = input.last(stream.avail_in);
  output = output.last(stream.avail_out);
  return status;
}

class Gzip : public Decompressor {
 public:
  Gzip() {
    constexpr int with_gzip_header = 16;
    if (PITH_FUNCTION(library(), inflateInit2_)(&stream_, MAX_WBITS + with_gzip_header,
                                                ZLIB_VERSION, sizeof stream_) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~Gzip() override { end_(&stream_); }

  bool step(std::span<char>& input, std::span<char>& output) override {
    const int status = advance(stream_, input, output, [](z_stream* stream) {
      return PITH_FUNCTION(library(), inflate)(stream, Z_NO_FLUSH);
    });
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_BUF_ERROR && status != Z_STREAM_END) throw damage("gzip");
    return status == Z_STREAM_END;
  }

 private:
  static const SharedLibrary& library() {
    static const SharedLibrary loaded("libz", 1, "read gzip data", "zlib");
    return loaded;
  }

  decltype(&inflateEnd) end_ = PITH_FUNCTION(library(), inflateEnd);
  z_stream stream_{};
};

class Bzip2 : public Decompressor {
 public:
  Bzip2() {
    if (PITH_FUNCTION(library(), BZ2_bzDecompressInit)(&stream_, 0, 0) != BZ_OK) {
      throw std::bad_alloc();
    }
  }
  ~Bzip2() override { end_(&stream_); }

  bool step(std::span<char>& input, std::span<char>& output) override {
    const int status = advance(stream_, input, output, PITH_FUNCTION(library(), BZ2_bzDecompress));
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    if (status != BZ_OK && status != BZ_STREAM_END) throw damage("bzip2");
    return status == BZ_STREAM_END;
  }

 private:
  static const SharedLibrary& library() {
    static const SharedLibrary loaded("libbz2", 1, "read bzip2 data", "libbz2");
    return loaded;
  }

  decltype(&BZ2_bzDecompressEnd) end_ = PITH_FUNCTION(library(), BZ2_bzDecompressEnd);
  bz_stream stream_{};
};

class Xz : public Decompressor {
 public:
  Xz() {
    // The limit counts the decoder's own state too.
    if (PITH_FUNCTION(library(), lzma_stream_decoder)(
            &stream_, max_compression_window_bytes + mebibyte, 0) != LZMA_OK) {
      throw std::bad_alloc();
    }
  }
  ~Xz() override { end_(&stream_); }

  bool step(std::span<char>& input, std::span<char>& output) override {
    const lzma_ret status = advance(stream_, input, output, [](lzma_stream* stream) {
      return PITH_FUNCTION(library(), lzma_code)(stream, LZMA_RUN);
    });
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (status == LZMA_MEMLIMIT_ERROR) throw window_error("xz -dc FILE");
    if (status != LZMA_OK && status != LZMA_BUF_ERROR && status != LZMA_STREAM_END) {
      throw damage("xz");
    }
    return status == LZMA_STREAM_END;
  }

 private:
  static const SharedLibrary& library() {
    static const SharedLibrary loaded("liblzma", 5, "read xz data", "liblzma");
    return loaded;
  }

  decltype(&lzma_end) end_ = PITH_FUNCTION(library(), lzma_end);
  lzma_stream stream_{};
};

class Zstandard : public Decompressor {
 public:
  Zstandard() {
    if (!context_) throw std::bad_alloc();
    PITH_FUNCTION(library(), ZSTD_DCtx_setParameter)
    (context_.get(), ZSTD_d_windowLogMax, std::countr_zero(max_compression_window_bytes));
  }

  bool step(std::span<char>& input, std::span<char>& output) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t status =
        PITH_FUNCTION(library(), ZSTD_decompressStream)(context_.get(), &to, &from);
    const ZSTD_ErrorCode code = PITH_FUNCTION(library(), ZSTD_getErrorCode)(status);
    if (code == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (code == ZSTD_error_frameParameter_windowTooLarge) {
      throw window_error("zstd -dc --long=31 FILE");
    }
    if (code != ZSTD_error_no_error) throw damage("Zstandard");
    input = input.subspan(from.pos);
    output = output.subspan(to.pos);
    return status == 0;
  }

 private:
  static const SharedLibrary& library() {
    static const SharedLibrary loaded("libzstd", 1, "read Zstandard data", "libzstd");
    return loaded;
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{
      PITH_FUNCTION(library(), ZSTD_createDCtx)(), PITH_FUNCTION(library(), ZSTD_freeDCtx)};
};

template <typename Kind>
std::unique_ptr<Decompressor> make() {
  return std::make_unique<Kind>();
}

constexpr Compression gzip = {"gzip", ".gz", make<Gzip>};
constexpr Compression bzip2 = {"bzip2", ".bz2", make<Bzip2>};
constexpr Compression xz = {"xz", ".xz", make<Xz>};
constexpr Compression zstandard = {"Zstandard", ".zst", make<Zstandard>};

struct Signature {
  std::string_view bytes;  ///< A question mark stands for any byte.
  const Compression* compression;

  /// Whether they agree as far as both go.
  bool agrees_with(std::string_view start) const {
    const std::size_t size = std::min(start.size(), bytes.size());
    return std::ranges::equal(
        bytes.substr(0, size), start.substr(0, size),
        [](char wanted, char byte) { return wanted == '?' || wanted == byte; });
  }
};

constexpr std::array<Signature, 6> signatures = {{
    {"\x1F\x8B", &gzip},
    {"BZh?1AY&SY", &bzip2},
    {"BZh?\x17rE8P\x90", &bzip2},  // With no data.
    {"\xFD\x37zXZ\0"sv, &xz},
    {"\x28\xB5\x2F\xFD", &zstandard},
    {"P*M\x18", &zstandard},  // The skippable frame that pzstd starts with.
}};

}  // namespace

const Compression* compression_of_path(std::string_view path) {
  const std::string lower = to_lower(path);
  for (const Signature& signature : signatures) {
    if (lower.ends_with(signature.compression->extension)) return signature.compression;
  }
  return nullptr;
}

const Compression* compression_of_start(std::string_view start) {
  for (const Signature& signature : signatures) {
    if (start.size() >= signature.bytes.size() && signature.agrees_with(start)) {
      return signature.compression;
    }
  }
  return nullptr;
}

bool is_partial_signature(std::string_view start) {
  return std::ranges::any_of(signatures, [&](const Signature& signature) {
    return start.size() < signature.bytes.size() && signature.agrees_with(start);
  });
}

}  // namespace pith::records
