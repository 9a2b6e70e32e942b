#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "alea/core/game/steps.h"
#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/helpers.h"

namespace alea::chess {
namespace {

using test::Refuses;

constexpr const char* kStart = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
constexpr const char* kKiwipete =
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";

struct Played {
  Played(std::string_view game, std::string_view position, std::string_view steps = "",
         const std::vector<std::string>& overrides = {})
      : variant(LoadVariant(game, overrides)), end(variant->Parse(position)) {
    PlaySteps(*end, steps);
  }
  std::string Reason() const { return end->Judge().reason; }

  std::shared_ptr<const Variant> variant;
  std::unique_ptr<Position> end;
};

TEST(Perft, MatchesTheWellKnownCounts) {
  EXPECT_EQ(Played("chess", kStart).end->Perft(5), 4'865'609U);
  EXPECT_EQ(Played("chess", kKiwipete).end->Perft(4), 4'085'603U);
  EXPECT_EQ(Played("chess", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -").end->Perft(5), 674'624U);
}

TEST(Draws, ThirdRepetition) {
  EXPECT_EQ(Played("chess", kStart, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1").Reason(), "");
  EXPECT_EQ(Played("chess", kStart, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8").Reason(), "repetition");
}

TEST(Draws, RepetitionCountsRightsButNotAnUnusableEnPassant) {
  EXPECT_EQ(
      Played("chess", "4k3/8/8/8/8/8/8/4K2R w K -", "Rh2 Kd8 Rh1 Ke8 Rh2 Kd8 Rh1 Ke8").Reason(),
      "");
  // The pawn on e4 is pinned along the rank.
  EXPECT_EQ(Played("chess", "8/8/8/8/k3p2R/8/3P4/4K3 w - -", "d4 Ka5 Kd1 Ka4 Ke1 Ka5 Kd1 Ka4 Ke1")
                .Reason(),
            "repetition");
}

TEST(Draws, AMissResetsTheClockAndTheHistory) {
  const char* position = "4k3/8/8/3n4/8/8/8/3RK3 w - - 99 80";
  EXPECT_EQ(Played("riisfeldt", position, "Kf1").Reason(), "clock");
  EXPECT_EQ(Played("riisfeldt", position, "Rxd5:0").end->Text(),
            "4k3/8/8/3n4/8/8/8/3RK3 b - - 0 80");
  EXPECT_EQ(
      Played("riisfeldt", position, "Rxd5:0 Kd8 Rxd5:0 Ke8 Rxd5:0 Kd8 Rxd5:0 Ke8 Rxd5:0").Reason(),
      "");
}

TEST(Draws, MaterialDependsOnTheRules) {
  const char* knight = "4k3/8/8/8/8/8/8/1N2K3 w - -";
  EXPECT_EQ(Played("chess", knight).Reason(), "material");
  EXPECT_EQ(Played("chess", knight, "", {"rules.check=ignore"}).Reason(), "");
  EXPECT_EQ(Played("riisfeldt", knight).Reason(), "");
  EXPECT_EQ(Played("riisfeldt", "4k3/8/8/8/8/8/8/4K3 w - -").Reason(), "material");
  EXPECT_EQ(Played("chess", "4kb2/8/8/8/8/8/8/2B1K3 w - -").Reason(), "material");
  EXPECT_EQ(Played("chess", "2b1k3/8/8/8/8/8/8/2B1K3 w - -").Reason(), "");
}

TEST(Draws, AWinOutranksThem) {
  EXPECT_EQ(Played("chess", kStart, "e4 e5", {"rules.max_plies=2"}).Reason(), "max-plies");
  EXPECT_EQ(Played("chess", kStart, "f3 e5 g4 Qh4#", {"rules.max_plies=4"}).Reason(), "checkmate");
  EXPECT_EQ(Played("chess", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "Ra8").Reason(), "checkmate");
}

TEST(Mate, UnderChanceTheKingStillHasToBeTaken) {
  EXPECT_EQ(Played("riisfeldt", kStart, "f3 e5 g4 Qh4").Reason(), "");
  EXPECT_EQ(Played("riisfeldt", kStart, "f3 e5 g4 Qh4 a3 h4e1:1").Reason(), "king-slain");
}

TEST(Castling, AKingsStepAndCastlingToOneSquareHaveTheirOwnSlots) {
  const Played played("chess960", "4k3/8/8/8/8/8/8/5K1R w K -");
  LeafBatch batch;
  played.end->Encode(batch);
  EXPECT_NE(batch.keys[*played.end->FindAction("f1g1")].slot,
            batch.keys[*played.end->FindAction("f1h1")].slot);
}

TEST(Notation, ReadsActionsAsPeopleWriteThem) {
  const Played played("chess", "r3k3/1P6/8/3pP3/2p5/1P6/R3B2R/RN2K2R w KQq d6");
  const auto read = [&](const char* text) {
    const auto action = played.end->FindAction(text);
    return action ? played.end->ActionText(*action) : "none";
  };
  for (const char* text : {"O-O", "0-0", "o-o+", "e1g1", "e1h1", "E1G1"})
    EXPECT_EQ(read(text), "e1g1");
  for (const char* text : {"bxa8=Q+", "bxa8Q", "ba8q", "b7a8q"}) EXPECT_EQ(read(text), "b7a8q");
  for (const char* text : {"Nc3", "nc3", "Nb1-c3", "b1c3", "Nbc3!?"}) EXPECT_EQ(read(text), "b1c3");
  EXPECT_EQ(read("exd6e.p."), "e5d6");
  EXPECT_EQ(read("bxc4"), "b3c4");
  EXPECT_EQ(read("Bxc4"), "e2c4");
  EXPECT_EQ(read("bf3"), "e2f3");
  for (const char* text : {"", "b8", "d6", "O-O-O", "Qd1", "x", "e2"})
    EXPECT_EQ(read(text), "none");
}

TEST(Notation, AnAttackNeedsItsDamage) {
  EXPECT_THAT([] { Played("riisfeldt", kStart, "e4 d5 e4d5"); }, Refuses("e4d5:0 or e4d5:1"));
  EXPECT_THAT([] { Played("chess", kStart, "e4 d5 e4d5:0"); }, Refuses("not a possible outcome"));
}

TEST(Fen, ReadsShredderAndEpdAndWritesXFen) {
  EXPECT_EQ(Played("chess960", "1r2k1rr/8/8/8/8/8/8/RR2K2R w HBgb -").end->Text(),
            "1r2k1rr/8/8/8/8/8/8/RR2K2R w KBgq - 0 1");
  EXPECT_EQ(Played("chess", "4k3/8/8/8/8/8/8/4K2R b K - hmvc 7; fmvn 9; id \"a=b\";").end->Text(),
            "4k3/8/8/8/8/8/8/4K2R b K - 7 9");
}

TEST(Fen, RefusesImpossiblePositionsByCause) {
  const std::vector<std::array<const char*, 3>> cases = {
      {"chess", "4k3/8/8/8/8/8/8/4K3", "needs the board"},
      {"chess", "4k3/8/8/8/8/8/4K3 w - -", "8 ranks"},
      {"chess", "4k4/8/8/8/8/8/8/4K3 w - -", "rank 8 has 9"},
      {"chess", "4k3/8/8/8/8/8/8/4K2X w - -", "'X' is not a piece"},
      {"chess", "8/8/8/8/8/8/8/4K2R b - -", "black has 0 kings"},
      {"riisfeldt", "4k3/8/8/8/8/8/8/3KK3 w - -", "white has 2 kings"},
      {"chess", "4k3/8/8/8/8/8/8/P3K3 w - -", "pawn cannot stand on a1"},
      {"shecs", "P3k3/8/8/8/8/8/8/4K3 w - -", "pawn cannot stand on a8"},
      {"chess", "4k3/8/8/8/8/8/8/4K3 w X -", "castling takes"},
      {"shecs", "4k3/8/8/8/8/8/8/4K2R w K -", "no castling"},
      {"chess", "4k3/8/8/8/8/8/8/4K2R w - e6", "en passant"},
      {"chess", "4k3/4R3/8/8/8/8/8/4K3 w - -", "in check but not to move"},
      {"chess", "4k3/8/8/8/8/8/8/4K2R w - - -1 1", "clock"},
      {"riisfeldt", "4k3/8/8/8/8/8/8/4K2R w - - damage=h1:1", "would have slain"},
      {"wounds", "4k3/8/8/8/8/8/8/4K2R w - - damage=a1:1", "no piece"},
      {"wounds", "4k3/8/8/8/8/8/8/4K2R w - - damge=h1:1", "nearest is 'damage='"},
      {"chess960", "4k3/8/8/8/8/8/8/4K2R w - - phase=transpose", "belongs to transcendental"},
      {"d-chess", "4k3/8/8/8/8/8/8/4K2R w - - phase=swap", "at the start"},
  };
  for (const auto& bad : cases)
    EXPECT_THAT([&] { Played(bad[0], bad[1]); }, Refuses(bad[2])) << bad[1];
}

TEST(Fen, ReadsDamageAfterEpdOperationsAndNothingInsideTheirStrings) {
  const std::string bare = "4k3/8/8/8/8/8/8/4K2R w - -";
  for (const char* rest : {" bm Rh8; damage=h1:1", " bm Rh8 damage=h1:1;",
                           " damage=h1:1 c0 \"a; hmvc 5; damage=e1:1\";"}) {
    EXPECT_EQ(Played("wounds", bare + rest).end->Text(), bare + " 0 1 damage=h1:1");
  }
}

TEST(Draws, TheClockRunsOnWhileNobodyClaimsOne) {
  const Played played("chess", kStart);
  for (int round = 0; round < 10'000; ++round) {
    for (const char* move : {"Nf3", "Nf6", "Ng1", "Ng8"}) {
      played.end->PlayOn();
      PlaySteps(*played.end, move);
    }
  }
  EXPECT_THAT(Played("chess", played.end->Text()).end->Text(), testing::EndsWith(" 40000 20001"));
}

TEST(Positions, HaveALimitInEveryGame) {
  const std::string longest = kStart + std::string(65'536 - std::string_view(kStart).size(), ' ');
  EXPECT_EQ(Played("chess", longest).end->Text(), kStart);
  for (const char* game : {"chess", "pawngeon-room", "pawngeon"}) {
    EXPECT_THAT([&] { Played(game, longest + ' '); }, Refuses("limit of 64 KiB"));
  }
}

}  // namespace
}  // namespace alea::chess
