#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "alea/core/games/chess/pgn_play.h"
#include "alea/core/games/chess/pgn_reader.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/text.h"
#include "alea/tests/support/helpers.h"

namespace alea::chess {
namespace {

PgnGame OnlyGame(const std::string& pgn) {
  const test::TempFolder folder;
  PgnReader reader(folder.Write("in.pgn", pgn));
  PgnGame game = reader.Next().value_or(PgnGame{});
  EXPECT_FALSE(reader.Next()) << pgn;
  return game;
}

std::string EndOf(const std::string& pgn) {
  return PgnPlayer().Play(OnlyGame(pgn), "in.pgn").end->Text();
}

TEST(PgnDialects, EverySpellingOfAGameEndsInTheSamePosition) {
  const std::string end =
      EndOf("1. e4 a6 2. e5 d5 3. exd6 Nf6 4. dxc7 e6 5. cxb8=Q Be7 6. Nf3 O-O");
  for (const std::string pgn : {
           "1. e4 a6 2. e5 d5 3. exd6ep Nf6 4. dxc7 e6 5. cxb8Q Be7 6. Nf3 0-0*",
           "1.e4 a6 2.e5 d5 3.exd6e.p.! Nf6 4.dxc7 e6 5.cxb8(Q) Be7 6.Nf3 0–0 1 - 0",
           "01. e2–e4 a6 02. e5 d5 03. e:d6 e.p. ♞f6 04. d×c7 e6 05. c:b8/Q ♗e7 06. ♘f3 O‑O",
           "1) e4, a6 2) e5, d5 3) ed6, Nf6 4) dc7, e6 5) cb8=Q, Be7 6) Nf3, O-O White resigns",
           "1 e4 N a6 □ 2 e5 D d5 [#] 3 exd6± Nf6+- 4 dxc7 =/∞ e6 Δ 5 cxb8=Q$1 Be7 6 Nf3 O-O Z0",
           ("Club night, 2024\n=====\n\n1.\u00A0e4\u2009a6 2. e5 2… d5 3. exd6 (3. d4 Z0) 3. ... "
            "Nf6\n"
            "4. dxc7 {50\n% of games} e6 5. cxb8=Q {see\n[Event \"Club night\"]\n\n[Site "
            "\"?\"]\n}\n"
            "Be7 6. Nf3 O-O ½:½\n\nThe end\n"),
       }) {
    EXPECT_EQ(EndOf(pgn), end) << pgn;
  }
}

TEST(PgnDialects, Results) {
  EXPECT_EQ(OnlyGame("1. e4 1 - 0").result, "1-0");
  EXPECT_EQ(OnlyGame("1. e4 0:1").result, "0-1");
  EXPECT_EQ(OnlyGame("1. e4 0.5—0.5").result, "1/2-1/2");
}

TEST(PgnDialects, Tags) {
  for (const auto& [tags, site] : std::vector<std::pair<std::string, std::string>>{
           {R"([Site "C:\games\"])", R"(C:\games\)"},
           {R"([Site "\\host\games\"] [Round "1"])", R"(\\host\games\)"},
           {R"([Site "C:\\games\\"])", R"(C:\games\)"},
           {R"([Site "a\"] [Round \"1"])", R"(a"] [Round "1)"},
           {R"([ Site"The "Big" One" ])", R"(The "Big" One)"},
           {"[Site “Le\u00A0Mans”]", "Le\u00A0Mans"},
           {"[Site Le Mans]", "Le Mans"}}) {
    const PgnGame game = OnlyGame(tags + "\n1. e4 *");
    EXPECT_EQ(game.problem, "") << tags;
    EXPECT_EQ(game.Tag("Site"), site);
  }
}

TEST(PgnDialects, ARemarkInBracketsDoesNotCutAGameShort) {
  EXPECT_NE(OnlyGame("1. e4 e5 [Better is c5]\n2. Nf3 *").problem, "");
}

TEST(PgnDialects, EveryNullMoveIsTreatedAlike) {
  for (const std::string null : {"--", "Z0", "0000", "@@@@"}) {
    EXPECT_THAT([&] { EndOf("1. e4 " + null + " 2. d4 *"); }, test::Refuses("a null move"));
    EXPECT_EQ(EndOf("1. e4 " + null + " *"), EndOf("1. e4 *"));
    EXPECT_EQ(EndOf("[AleaGame \"riisfeldt\"] 1. e4 d5 2. " + null + " {[%step\ne4d5:0]} *"),
              EndOf("[AleaGame \"riisfeldt\"] 1. e4 d5 2. exd5:0 *"));
  }
}

TEST(PgnDialects, CastlingRightsThatCannotExistAreDropped) {
  const auto rights = [](const std::string& board, const std::string& tags = "") {
    return std::string(Words(EndOf(tags + "[FEN \"" + board + " w KQkq - 0 1\"] *"))[2]);
  };
  EXPECT_EQ(rights("4k3/8/8/8/8/8/4P3/4K3"), "-");
  EXPECT_EQ(rights("r3k3/8/8/8/8/8/8/R4RK1"), "q");
  EXPECT_EQ(rights("r3k1r1/8/8/8/8/8/8/1R2K2R"), "Kq");
  EXPECT_EQ(rights("r3k1r1/8/8/8/8/8/8/1R2K2R", "[Variant \"fischerandom\"]"), "KQkq");
  EXPECT_EQ(rights("bbrqknnr/pppppppp/8/8/8/8/PPPPPPPP/BBRQKNNR"), "KQkq");
  EXPECT_EQ(LoadVariant("chess")->Parse("r3k3/8/8/8/8/8/8/R4RK1 w KQkq – 0\u00A01")->Text(),
            "r3k3/8/8/8/8/8/8/R4RK1 w q - 0 1");
}

TEST(PgnDialects, ALongTagIsWrittenInShortLinesAndReadWhole) {
  std::string value;
  for (int i = 0; i < 10'000; ++i) value += "é \"\\🎲";
  const std::string text = FormatTag({"White", value});
  for (const std::string_view line : Split(text, '\n')) EXPECT_LT(line.size(), 255U);
  EXPECT_EQ(OnlyGame(text + "*").Tag("White"), value);
}

}  // namespace
}  // namespace alea::chess
