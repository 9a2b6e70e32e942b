#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/games/fairy/board.h"
#include "alea/core/games/fairy/ini_file.h"

namespace alea::fairy {

// The keys in force in a section, with Fairy-Stockfish's types. Keys are in any letter case. Each
// reader throws `InputError`, which names the file, the line and the key.
class IniKeys {
 public:
  struct Piece {
    // As a rule file would name it.
    std::string name;
    char letter;
    std::string moves;
    std::string origin;
  };

  explicit IniKeys(const IniSection& section);

  // A piece takes the place of any earlier one with its letter.
  const std::vector<Piece>& pieces() const { return pieces_; }
  // Null if there is none.
  const Piece* PieceNamed(std::string_view name) const;

  // Null if it is not set.
  const Setting* Find(std::string_view key);
  // That of the later of the two, where the second serves one colour and the first both.
  std::string KeyFor(const std::string& both, Player owner);

  bool Bool(std::string_view key, bool usual);
  int Int(std::string_view key, int usual, int least, int most);
  // From 0. It may be a letter or a number.
  int File(std::string_view key, int usual);
  // The squares that are on the board, by name.
  std::string Region(std::string_view key, std::string_view usual, const Board& board);
  // The names of the pieces with these letters. "*" stands for all, and "-" for none.
  std::vector<std::string> PieceNames(std::string_view key, const std::vector<std::string>& usual);

  // Where a key is set, or else the section's heading.
  std::string OriginOf(std::string_view key);
  [[noreturn]] void Fail(std::string_view key, std::string_view problem);
  // Refuses the first key that nobody asked for.
  void RejectUnread() const;

 private:
  struct Entry : IniSection::Entry {
    size_t order;
  };

  bool AddPiece(const IniSection::Entry& entry);

  std::string heading_;
  std::vector<Piece> pieces_;
  // By generation. A key means the pieces that had its letters in its own section.
  std::map<size_t, std::vector<Piece>> earlier_pieces_;
  // By their keys in lower case.
  std::map<std::string, Entry> entries_;
  std::set<std::string> read_;
};

}  // namespace alea::fairy
