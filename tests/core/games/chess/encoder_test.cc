#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/core/util/text.h"
#include "alea/tests/support/search.h"

namespace alea::chess {
namespace {

// A symmetry of the rules, applied to the text of positions and actions.
struct Symmetry {
  bool mirrors = false;
  bool swaps_colours = false;

  std::string OfSquares(std::string text) const {
    for (size_t i = 0; i + 1 < text.size(); ++i) {
      if (text[i] < 'a' || text[i] > 'h' || text[i + 1] < '1' || text[i + 1] > '8') continue;
      if (mirrors) text[i] = static_cast<char>('a' + 'h' - text[i]);
      if (swaps_colours) text[i + 1] = static_cast<char>('1' + '8' - text[i + 1]);
    }
    return text;
  }

  std::string OfOwners(std::string_view text) const {
    std::string letters(text);
    for (char& letter : letters) {
      if (swaps_colours && std::isalpha(letter) != 0) letter ^= 'a' ^ 'A';
    }
    return letters;
  }

  std::string OfPosition(const std::string& fen) const {
    const std::vector<std::string_view> fields = Words(fen);
    std::vector<std::string> ranks;
    for (const std::string_view rank : Split(fields[0], '/')) {
      ranks.push_back(OfOwners(rank));
      if (mirrors) std::ranges::reverse(ranks.back());
    }
    if (swaps_colours) std::ranges::reverse(ranks);
    return fmt::format("{} {} {} {}", fmt::join(ranks, "/"),
                       (fields[1] == "w") != swaps_colours ? 'w' : 'b', OfOwners(fields[2]),
                       OfSquares(fen.substr(fields[3].data() - fen.data())));
  }
};

// The features, and each action's key by the name that `symmetry` gives it.
auto NetInputs(const Position& position, Symmetry symmetry = {}) {
  LeafBatch leaf;
  position.Encode(leaf);
  std::ranges::sort(leaf.features);
  std::map<std::string, std::array<int, 4>> keys;
  for (size_t i = 0; i < leaf.keys.size(); ++i) {
    const auto [slot, action_class, second_slot, second_class] = leaf.keys[i];
    keys[symmetry.OfSquares(position.ActionText(i))] = {slot, action_class, second_slot,
                                                        second_class};
  }
  return std::pair(leaf.features, keys);
}

// An exchange starts with the lowest square's piece of two alike, so the second class may differ.
auto SymmetricInputs(const Position& position, Symmetry symmetry = {}) {
  auto inputs = NetInputs(position, symmetry);
  for (auto& [action, key] : inputs.second) key.back() = 0;
  return inputs;
}

TEST(BoardEncoder, SeesTheSameInAMirrorAndWithTheColoursSwapped) {
  int mirrored = 0;
  for (const char* game : {"chess960", "shecs+riisfeldt", "chess960+wounds", "shecs+xd6h"}) {
    const auto variant = LoadVariant(game);
    Rng rng(1);
    for (int i = 0; i < 150; ++i) {
      const auto position = variant->Start(rng);
      test::PlayAtRandom(*position, i, rng);
      if (position->Judge().IsOver()) continue;
      const std::string text = position->Text();
      // Castling is not the same on both wings.
      const bool may_mirror = Words(text)[2] == "-";
      for (const Symmetry symmetry : {Symmetry{false, true}, {true, false}, {true, true}}) {
        if (symmetry.mirrors && !may_mirror) continue;
        ASSERT_EQ(SymmetricInputs(*variant->Parse(symmetry.OfPosition(text))),
                  SymmetricInputs(*position, symmetry))
            << text << " and " << symmetry.OfPosition(text);
      }
      mirrored += may_mirror ? 1 : 0;
    }
  }
  EXPECT_GT(mirrored, 200);
}

TEST(BoardEncoder, TellsTheColoursApartWhereTheirFiguresDiffer) {
  const auto variant = LoadVariant("riisfeldt", {"combat.white.points.queen=20"});
  const std::string text = "3qk3/8/8/8/8/8/8/3QK3 w - - 0 1";
  EXPECT_NE(NetInputs(*variant->Parse(text)).first,
            NetInputs(*variant->Parse(Symmetry{.swaps_colours = true}.OfPosition(text))).first);
}

TEST(BoardEncoder, MirrorsCastlingWithTheBoard) {
  const auto variant = LoadVariant("chess960");
  const auto landing = [&](const char* text, const char* castle) {
    return NetInputs(*variant->Parse(text)).second.at(castle)[2];
  };
  // Seen from a king on the left wing, the file g is b, and c is f.
  EXPECT_EQ(landing("4k3/8/8/8/8/8/8/R3K2R w KQ -", "e1h1") -
                landing("4k3/8/8/8/8/8/8/R2K3R w KQ -", "d1h1"),
            5);
  EXPECT_EQ(landing("4k3/8/8/8/8/8/8/R3K2R w KQ -", "e1a1") -
                landing("4k3/8/8/8/8/8/8/R2K3R w KQ -", "d1a1"),
            -3);
}

TEST(Encoders, GiveEveryLegalActionAKeyOfItsOwn) {
  for (const char* game :
       {"chess960", "shecs+wounds", "d-chess", "capablanca", "dice-chess", "pawngeon-room"}) {
    const auto variant = LoadVariant(game);
    Rng rng(1);
    for (int i = 0; i < 200; ++i) {
      const auto position = variant->Start(rng);
      test::PlayAtRandom(*position, i, rng);
      if (position->Judge().IsOver()) continue;
      std::map<std::array<int, 4>, std::string> actions;
      for (const auto& [action, key] : NetInputs(*position).second) {
        ASSERT_EQ(actions.emplace(key, action).first->second, action) << position->Text();
      }
    }
  }
}

TEST(BoardEncoder, TellsWhoseMoveItIs) {
  const auto variant = LoadVariant("chess");
  EXPECT_NE(NetInputs(*variant->Parse("4k3/8/8/8/8/8/4P3/4K3 w - -")).first,
            NetInputs(*variant->Parse("4k3/8/8/8/8/8/4P3/4K3 b - -")).first);
}

}  // namespace
}  // namespace alea::chess
