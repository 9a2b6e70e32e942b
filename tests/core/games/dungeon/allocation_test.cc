// Replaces the test program's `new`, to count its calls.

#include <cstdlib>
#include <new>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/search_config.h"
#include "alea/tests/core/games/dungeon/scenario.h"

namespace {

thread_local uint64_t allocations = 0;

}  // namespace

void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(bytes == 0 ? 1 : bytes);
}
void* operator new(size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

namespace alea::dungeon {
namespace {

TEST(DungeonSearch, DoesNotAllocatePerNode) {
  const auto variant = LoadVariant("pawngeon-room+wounds", {"setup.floor=5"});
  const auto position = StartOf(*variant, 1, 0);
  const auto net = std::make_shared<SparseNet>(test::RandomModel(*variant, 1));
  const Budget budget{.nodes = 20'000};
  for (const SearchConfig& config :
       {SearchConfig{.algorithm = MinimaxOptions{}, .budget = budget, .heuristic = "pawngeon"},
        SearchConfig{.algorithm = MctsOptions{}, .budget = budget, .net = net}}) {
    const auto agent = variant->MakeAgent(config);
    Rng rng(1);
    Decision decision;
    const uint64_t before = allocations;
    agent->Decide({*position, rng, {}}, decision);
    EXPECT_GT(decision.nodes, budget.nodes / 2);
    // Its lists grow by doubling.
    EXPECT_GT(allocations - before, 0U);
    EXPECT_LT(allocations - before, decision.nodes / 100);
  }
}

}  // namespace
}  // namespace alea::dungeon
