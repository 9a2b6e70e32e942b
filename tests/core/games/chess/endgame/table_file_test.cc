#include "alea/core/games/chess/endgame/table_file.h"

#include <cmath>
#include <filesystem>

#include "alea/tests/support/helpers.h"

namespace alea::endgame {
namespace {

using test::Refuses;

TEST(TableFile, IsRefusedIfItHoldsNoValuesOrIsTooLarge) {
  const test::TempFolder folder;
  const std::filesystem::path path = folder.path() / "queen.table";
  const chess::Rules rules;
  Table table(rules, {Player::kWhite, chess::kQueen});
  const auto save_and_load = [&](float value) {
    table.slices()[0] = {std::vector<uint32_t>(table.NodesPerSlice() + 1), {{0, value}}};
    table.slices()[0].starts.back() = 1;
    SaveTable(table, path);
    LoadTable(path, table);
  };
  EXPECT_NO_THROW(save_and_load(-1));
  EXPECT_THAT([&] { save_and_load(NAN); }, Refuses("damaged"));
  std::filesystem::resize_file(path, (size_t{256} << 20) + 1);
  EXPECT_THAT([&] { LoadTable(path, table); }, Refuses("limit"));
}

}  // namespace
}  // namespace alea::endgame
