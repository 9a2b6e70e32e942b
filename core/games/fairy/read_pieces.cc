#include "alea/core/games/fairy/read_pieces.h"

#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include "alea/core/games/chess/piece.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::fairy {
namespace {

constexpr size_t kMaxNameLength = 32;
// Each has a meaning of its own where a piece's name could stand.
constexpr std::array<std::string_view, 9> kReservedNames = {
    "all", "any", "black", "white", "name", "points", "odds", "die", "on_miss"};
constexpr std::array<std::string_view, 8> kPieceKeys = {
    "letter", "moves", "royal", "pawn", "promotes", "takes_en_passant", "resets_clock", "worth"};
constexpr std::array<const char*, 3> kPromotionKeys = {"pawns.promotions", "pawns.white.promotions",
                                                       "pawns.black.promotions"};

// Any of the piece's keys that is set, for a message to point at.
std::string AKeyOf(const std::string& name, const Settings& settings) {
  std::string key = "pieces." + name;
  const std::vector<std::string> children = settings.Children(key);
  return children.empty() ? key : fmt::format("{}.{}", key, children.front());
}

void CheckName(const std::string& name, const Settings& settings) {
  const bool is_plain =
      name.size() > 1 && name.size() <= kMaxNameLength &&
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == name.npos;
  if (is_plain && std::ranges::count(kReservedNames, name) == 0) return;
  settings.Fail(
      AKeyOf(name, settings),
      fmt::format("cannot name a piece {}; use 2 to {} letters, digits, '-' or '_', and no "
                  "word of the rules' own",
                  Quoted(name), kMaxNameLength));
}

PieceSpec ReadPiece(const std::string& name, Settings& settings) {
  CheckName(name, settings);
  const std::string prefix = fmt::format("pieces.{}.", name);
  for (const std::string& key : settings.Children("pieces." + name)) {
    if (std::ranges::count(kPieceKeys, key) > 0) continue;
    settings.Fail(prefix + key, "is an " + UnknownName("key of a piece", key, kPieceKeys));
  }
  const int usual = UsualType(name);
  const bool is_usual = usual < chess::kNoPiece;
  for (const char* key : {"letter", "moves"}) {
    if (is_usual || settings.Has(prefix + key)) continue;
    settings.Fail(
        AKeyOf(name, settings),
        fmt::format(
            "belongs to a piece with no {}; write {} = {{ letter = \"x\", moves = \"WN\" }}", key,
            name));
  }
  const std::string letter =
      Lower(Trim(settings.Text(prefix + "letter", chess::kPieceLetters.substr(usual, 1))));
  if (letter.size() != 1 || letter[0] < 'a' || letter[0] > 'z') {
    settings.Fail(prefix + "letter", fmt::format("must be one of a to z, not {}", Quoted(letter)));
  }
  PieceSpec piece = {name, letter[0]};
  const std::string moves = settings.Text(prefix + "moves", is_usual ? kUsualMoves[usual] : "");
  try {
    piece.legs = ParseBetza(moves);
  } catch (const InputError& error) {
    settings.Fail(prefix + "moves", error.what());
  }
  piece.is_royal = settings.Bool(prefix + "royal", usual == chess::kKing);
  const bool is_pawn = settings.Bool(prefix + "pawn", usual == chess::kPawn);
  // Stored rules name these only where the file did.
  const auto trait = [&](const char* key) {
    return settings.Has(prefix + key) ? settings.Bool(prefix + key, is_pawn) : is_pawn;
  };
  piece.promotes = trait("promotes");
  piece.takes_en_passant = trait("takes_en_passant");
  piece.resets_clock = trait("resets_clock");
  if (piece.is_royal && piece.promotes) {
    settings.Fail(AKeyOf(name, settings), "belongs to a royal piece, which cannot promote");
  }

  const bool as_usual = usual < chess::kKing && piece.legs == ParseBetza(kUsualMoves[usual]);
  const double worth = piece.is_royal ? chess::kPoints[chess::kKing]
                       : as_usual     ? chess::kPoints[usual]
                                      : std::max(EstimateWorth(piece.legs), is_pawn ? 1.0 : 0.0);
  const double given = settings.Real(prefix + "worth", worth, 0.1, 100);
  piece.worth = Fraction(std::llround(100 * given), 100);
  return piece;
}

// Whether the value of a key names one of the usual pieces, by its name or by its letter.
bool Mentions(Settings& settings, const char* key, int usual) {
  if (!settings.Has(key)) return false;
  return std::ranges::any_of(Settings(settings).Words(key, ""), [&](const std::string& word) {
    return word == chess::kPieceNames[usual] || word == chess::kPieceLetters.substr(usual, 1);
  });
}

}  // namespace

int UsualType(std::string_view name) {
  return static_cast<int>(std::ranges::find(chess::kPieceNames, name) - chess::kPieceNames.begin());
}

std::vector<PieceSpec> ReadPieces(std::string_view placement, Settings& settings) {
  std::vector<std::string> names = settings.Children("pieces");
  if (std::ssize(names) > kMaxTypes) {
    settings.Fail(AKeyOf(names.back(), settings),
                  fmt::format("is beyond the limit of {} kinds of piece", kMaxTypes));
  }
  // A dry run tells which letters are taken.
  Settings trial = settings;
  std::string letters;
  bool promotes = false;
  for (const std::string& name : names) {
    const PieceSpec piece = ReadPiece(name, trial);
    if (const size_t other = letters.find(piece.letter); other != letters.npos) {
      settings.Fail(
          AKeyOf(name, settings),
          fmt::format("belongs to a piece whose letter '{}' is also the {}'s; give it another",
                      piece.letter, names[other]));
    }
    letters += piece.letter;
    promotes = promotes || piece.promotes;
  }
  const std::string standing = Lower(placement);
  const bool names_promotions =
      settings.Has(kPromotionKeys[0]) ||
      (settings.Has(kPromotionKeys[1]) && settings.Has(kPromotionKeys[2]));
  for (const chess::PieceType type : chess::kPieceTypes) {
    const std::string name(chess::kPieceNames[type]);
    if (std::ranges::count(names, name) > 0) continue;
    const char letter = chess::kPieceLetters[type];
    const auto mentions = [&](const char* key) { return Mentions(settings, key, type); };
    const bool is_promotion =
        type != chess::kPawn && type != chess::kKing && promotes && !names_promotions;
    if (letters.find(letter) == letters.npos &&
        (standing.find(letter) != standing.npos || is_promotion ||
         std::ranges::any_of(kPromotionKeys, mentions) || mentions("setup.bag"))) {
      names.push_back(name);
      promotes = promotes || type == chess::kPawn;
    }
  }
  if (std::ssize(names) > kMaxTypes) {
    settings.Fail(
        AKeyOf(names.front(), settings),
        fmt::format("and the others make more than the limit of {} kinds of piece", kMaxTypes));
  }
  std::ranges::stable_sort(names, {}, UsualType);
  std::vector<PieceSpec> pieces(names.size());
  std::ranges::transform(names, pieces.begin(),
                         [&](const std::string& name) { return ReadPiece(name, settings); });
  return pieces;
}

}  // namespace alea::fairy
