#include "alea/core/util/unicode.h"

#include <algorithm>
#include <cstdint>

#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/uniset.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include "alea/core/util/error.h"

namespace alea {
namespace {

void CheckIcu(UErrorCode status) {
  if (status > U_ZERO_ERROR) throw Error("cannot handle text: ICU reports {}", u_errorName(status));
}

// ICU calls this for the bytes that are not UTF-8.
void ReadAsWindows1252(const void* /*context*/, UConverterToUnicodeArgs* args, const char* bytes,
                       int32_t length, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  const icu::UnicodeString text(bytes, length, "windows-1252");
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(args, text.getBuffer(), text.length(), 0, status);
}

}  // namespace

struct TextDecoder::Converter {
  icu::LocalUConverterPointer icu;
  std::u16string units;
};

TextDecoder::TextDecoder(std::string_view start) : converter_(std::make_unique<Converter>()) {
  UErrorCode status = U_ZERO_ERROR;
  const char* marked =
      start.empty() ? nullptr
                    : ucnv_detectUnicodeSignature(start.data(), start.size(), nullptr, &status);
  // The marks of ICU's other encodings are also how some ordinary text starts.
  const std::string_view name = marked != nullptr ? marked : "";
  const bool is_wide = name.starts_with("UTF-16") || name.starts_with("UTF-32");
  converter_->icu.adoptInstead(ucnv_open(is_wide ? marked : "UTF-8", &status));
  if (!is_wide) {
    ucnv_setToUCallBack(converter_->icu.getAlias(), ReadAsWindows1252, nullptr, nullptr, nullptr,
                        &status);
  }
  CheckIcu(status);
}

TextDecoder::~TextDecoder() = default;

void TextDecoder::Decode(std::string_view bytes, bool is_last, std::string& text) {
  // A byte gives at most one unit, and a few bytes may be waiting from the last call.
  std::u16string& units = converter_->units;
  units.resize(bytes.size() + 8);
  char16_t* end = units.data();
  const char* source = bytes.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(converter_->icu.getAlias(), &end, end + units.size(), &source,
                 source + bytes.size(), nullptr, static_cast<UBool>(is_last), &status);
  CheckIcu(status);
  icu::UnicodeString::readOnlyAlias(std::u16string_view(units.data(), end)).toUTF8String(text);
}

struct CharacterSet::Set {
  icu::UnicodeSet icu;
};

CharacterSet::CharacterSet(std::string_view pattern) : set_(std::make_unique<Set>()) {
  UErrorCode status = U_ZERO_ERROR;
  set_->icu.applyPattern(icu::UnicodeString::fromUTF8(pattern), status).freeze();
  CheckIcu(status);
}

CharacterSet::~CharacterSet() = default;

size_t CharacterSet::Find(std::string_view text) const {
  return set_->icu.spanUTF8(text.data(), text.size(), USET_SPAN_NOT_CONTAINED);
}

std::string_view CharacterSet::TrimStart(std::string_view text) const {
  return text.substr(set_->icu.spanUTF8(text.data(), text.size(), USET_SPAN_SIMPLE));
}

std::string_view CharacterSet::TrimEnd(std::string_view text) const {
  return text.substr(0, set_->icu.spanBackUTF8(text.data(), text.size(), USET_SPAN_SIMPLE));
}

std::string CharacterSet::Replace(std::string_view text, std::string_view replacement) const {
  std::string replaced;
  for (size_t at; (at = Find(text)) < text.size(); text = TrimStart(text.substr(at))) {
    replaced.append(text.substr(0, at)).append(replacement);
  }
  return replaced.append(text);
}

const CharacterSet& ControlCharacters() {
  static const CharacterSet controls(R"([[:Cc:][:Zl:][:Zp:]\u202A-\u202E\u2066-\u2069])");
  return controls;
}

std::string PlainPunctuation(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return U8_IS_SINGLE(byte); })) {
    return std::string(text);
  }
  static const CharacterSet unseen("[:Cf:]");
  static const CharacterSet spaces("[:Zs:]");
  static const CharacterSet dashes(R"([[:Dash:]-[\-]])");
  static const CharacterSet quotes("[“”„]");
  return quotes.Replace(dashes.Replace(spaces.Replace(unseen.Replace(text, ""), " "), "-"), "\"");
}

std::string_view Prefix(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return text;
  auto end = static_cast<int32_t>(bytes);
  U8_SET_CP_START(reinterpret_cast<const uint8_t*>(text.data()), 0, end);
  return text.substr(0, end);
}

size_t DisplayWidth(std::string_view text) {
  const icu::UnicodeString units = icu::UnicodeString::fromUTF8(text);
  size_t width = 0;
  for (int32_t at = 0; at < units.length(); at = units.moveIndex32(at, 1)) {
    const UChar32 character = units.char32At(at);
    if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) continue;
    const int32_t kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

std::string Replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (size_t at; (at = text.find(from)) != text.npos; text.remove_prefix(at + from.size())) {
    replaced.append(text.substr(0, at)).append(to);
  }
  return replaced.append(text);
}

}  // namespace alea
