#include "text/encoding.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include "base/strings.h"
#include "pith/error.h"
#include "text/code_points.h"

namespace pith::text {
namespace {

/// The labels that the WHATWG Encoding Standard reads otherwise than ICU does, after ICU's name for
/// what they mean there. Most stand for a larger set, which is what texts so labelled really use.
constexpr std::array<std::pair<const char*, std::string_view>, 11> web_labels = {{
    {"windows-1252", "iso-8859-1 iso_8859-1:1987 iso-ir-100 latin1 l1 csisolatin1 cp819 ibm819"},
    {"windows-1254", "iso-8859-9 iso_8859-9:1989 iso-ir-148 latin5 l5 csisolatin5"},
    {"windows-874", "iso-8859-11 dos-874"},
    {"gb18030", "gb2312 gb_2312-80 csgb2312 csiso58gb231280 iso-ir-58 chinese gbk x-gbk"},
    {"Big5-HKSCS", "big5 cn-big5 csbig5 x-x-big5"},
    {"windows-949", "euc-kr cseuckr"},
    {"ISO-8859-6", "csiso88596e csiso88596i"},
    {"ISO-8859-8", "csiso88598e csiso88598i visual logical"},
    {"KOI8-R", "koi"},
    {"KOI8-U", "koi8-ru"},
    {"x-mac-cyrillic", "x-mac-ukrainian"},
}};

const char* converter_name(const std::string& label) {
  for (auto [name, labels] : web_labels) {
    while (!labels.empty()) {
      const std::string known(take_until(labels, ' '));
      if (ucnv_compareNames(label.c_str(), known.c_str()) == 0) return name;
    }
  }
  return label.c_str();
}

}  // namespace

std::size_t find_invalid_utf8(std::string_view bytes) {
  std::size_t position = 0;
  while (position < bytes.size()) {
    std::array<std::uint64_t, 2> words{};
    if (position + sizeof words <= bytes.size()) {
      std::memcpy(words.data(), bytes.data() + position, sizeof words);
      if (((words[0] | words[1]) & 0x8080808080808080) == 0) {
        position += sizeof words;
        continue;
      }
    }
    for (const std::size_t stop = std::min(position + sizeof words, bytes.size());
         position < stop;) {
      const Decoded next = character_at(bytes, position);
      if (next.code < 0) return position;
      position += next.size;
    }
  }
  return std::string_view::npos;
}

std::optional<ByteOrderMark> find_byte_order_mark(std::string_view start) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t size = 0;
  const char* name = ucnv_detectUnicodeSignature(
      start.data(), static_cast<std::int32_t>(std::min<std::size_t>(start.size(), 4)), &size,
      &status);
  // The marks of UTF-7 and rarer schemes are also ordinary text.
  if (name == nullptr || !std::string_view(name).starts_with("UTF-") ||
      std::string_view(name) == "UTF-7") {
    return std::nullopt;
  }
  return ByteOrderMark{name, static_cast<std::size_t>(size)};
}

Decoder::Decoder(const std::string& encoding) : converter_(nullptr, ucnv_close) {
  if (ucnv_compareNames(encoding.c_str(), "UTF-8") == 0) return;
  UErrorCode status = U_ZERO_ERROR;
  converter_.reset(ucnv_open(converter_name(encoding), &status));
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  if (U_FAILURE(status) != 0) {
    throw Error(fmt::format("\"{}\" is not a known encoding", encoding),
                "set `encoding` to a name such as windows-1252, UTF-16LE or Shift_JIS");
  }
}

void Decoder::append(std::string& text, std::string_view bytes, bool last) {
  if (is_identity()) {
    text += bytes;
    return;
  }
  std::u16string units(2 * bytes.size() + 16, u'\0');
  const char* source = bytes.empty() ? "" : bytes.data();
  const char* const end = source + bytes.size();
  while (true) {
    UErrorCode status = U_ZERO_ERROR;
    char16_t* target = units.data();
    ucnv_toUnicode(converter_.get(), &target, units.data() + units.size(), &source, end, nullptr,
                   static_cast<UBool>(last), &status);
    icu::UnicodeString(0, units.data(), static_cast<std::int32_t>(target - units.data()))
        .toUTF8String(text);
    if (U_SUCCESS(status) != 0) return;
    if (status != U_BUFFER_OVERFLOW_ERROR) text += '\xFF';
  }
}

}  // namespace pith::text
