#pragma once

// All that Alea knows of Unicode, which it has from ICU. Text is UTF-8.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace alea {

// Turns a stream of bytes into text. A byte-order mark at the start names UTF-16 or UTF-32.
// Otherwise the bytes are UTF-8, and each that cannot be is Windows-1252, which includes Latin-1.
// No byte changes how an earlier one is read, so nothing needs to be read ahead.
class TextDecoder {
 public:
  // `start` is the first four bytes or more, or else the whole first line.
  explicit TextDecoder(std::string_view start = {});
  TextDecoder(const TextDecoder&) = delete;
  TextDecoder& operator=(const TextDecoder&) = delete;
  ~TextDecoder();

  // Appends to `text`. Unless `is_last`, a character's first bytes wait for the next call.
  void Decode(std::string_view bytes, bool is_last, std::string& text);

 private:
  struct Converter;
  std::unique_ptr<Converter> converter_;
};

// Safe to share between threads.
class CharacterSet {
 public:
  // In ICU's notation, such as "[[:White_Space:]a-h]".
  explicit CharacterSet(std::string_view pattern);
  CharacterSet(const CharacterSet&) = delete;
  CharacterSet& operator=(const CharacterSet&) = delete;
  ~CharacterSet();

  // The bytes before the first character that is in the set, or all of them.
  size_t Find(std::string_view text) const;
  std::string_view TrimStart(std::string_view text) const;
  std::string_view TrimEnd(std::string_view text) const;
  // `text` with `replacement` for each run of the set's characters.
  std::string Replace(std::string_view text, std::string_view replacement) const;

 private:
  struct Set;
  std::unique_ptr<Set> set_;
};

// Control characters, line breaks, and the marks that reverse the text after them.
const CharacterSet& ControlCharacters();

// Undoes what word processors and web pages do to spaces, hyphens and double quotes.
std::string PlainPunctuation(std::string_view text);

// At most `bytes` of `text`, never cut inside a character.
std::string_view Prefix(std::string_view text, size_t bytes);

// The columns that `text` takes on a terminal.
size_t DisplayWidth(std::string_view text);

// `text` with `to` for each `from`.
std::string Replaced(std::string_view text, std::string_view from, std::string_view to);

}  // namespace alea
