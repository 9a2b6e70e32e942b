// What can be shown of the GPU's code without one: the choice of a device, and the order of the
// calls that make CUDA graphs.

#include <chrono>
#include <future>
#include <memory>
#include <set>
#include <stdexcept>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "alea/core/util/error.h"
#include "alea/training/nets/device.h"
#include "alea/training/torch/graph_queue.h"

namespace alea {
namespace {

TEST(PlacementTest, OnlyACardThatHasBfloat16GetsIt) {
  const Gpu t4{.built_with_cuda = true, .found = true};
  const Gpu a100{.built_with_cuda = true, .found = true, .has_bfloat16 = true};
  for (const Device device : {Device::kAuto, Device::kCuda}) {
    EXPECT_THAT(Place(device, t4), testing::FieldsAre(true, false));
    EXPECT_THAT(Place(device, a100), testing::FieldsAre(true, true));
  }
  EXPECT_THAT(Place(Device::kCpu, a100), testing::FieldsAre(false, false));
}

TEST(PlacementTest, AGpuThatCannotRunANetIsNotUsed) {
  const std::vector<std::pair<Gpu, const char*>> cases = {
      {{.built_with_cuda = true, .found = true, .failure = "no kernel image"}, "no kernel image"},
      {{.built_with_cuda = true}, "finds no GPU"},
      {{}, "--cuda build"}};
  for (const auto& [gpu, cause] : cases) {
    EXPECT_THAT(Place(Device::kAuto, gpu), testing::FieldsAre(false, false));
    EXPECT_THAT([&] { Place(Device::kCuda, gpu); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  }
}

// Keeps count of what a device would be asked.
struct FakeCuda {
  using Stream = int;
  using Pool = int;

  static inline int streams = 0;
  static inline int pools = 0;
  static inline int captures = 0;
  static inline int graphs = 0;
  static inline Stream current = 0;
  static inline Pool replayed_in = 0;
  static inline bool is_capturing = false;
  static inline bool ending_fails = false;

  static Stream NewStream() { return ++streams; }
  static Pool NewPool() { return ++pools; }
  static void Synchronize(Stream /*stream*/) { EXPECT_FALSE(is_capturing); }
  static void FreeUnusedMemory() { EXPECT_FALSE(is_capturing); }
  static void RunOn(Stream stream, const DeviceQueue::Work& work) {
    current = stream;
    work();
  }

  struct Graph {
    Graph() { ++graphs; }
    ~Graph() {
      EXPECT_FALSE(is_capturing);
      --graphs;
    }
    void Begin(Pool chosen) {
      EXPECT_FALSE(std::exchange(is_capturing, true));
      pool = chosen;
      ++captures;
    }
    static void End() {
      is_capturing = false;
      if (std::exchange(ending_fails, false)) throw std::logic_error("an invalid capture");
    }
    void Replay() const { replayed_in = pool; }

    Pool pool = 0;
  };
};

using FakeQueue = GraphQueue<FakeCuda>;

TEST(GraphQueueTest, NoTwoQueuesShareAStreamAndStreamsAreUsedAgain) {
  std::vector<std::set<int>> rounds(2);
  for (std::set<int>& streams : rounds) {
    std::vector<FakeQueue> queues(100);
    for (FakeQueue& queue : queues) queue.Enter([&] { streams.insert(FakeCuda::current); });
    EXPECT_EQ(streams.size(), queues.size());
  }
  EXPECT_EQ(rounds[0], rounds[1]);
}

TEST(GraphQueueTest, GraphsShareThePoolThatTheLargestBegan) {
  FakeQueue queue;
  const auto pool_of = [&](int64_t size) {
    queue.Repeat(size, [] {});
    return FakeCuda::replayed_in;
  };
  const int first = pool_of(64);
  EXPECT_EQ(pool_of(32), first);
  const int second = pool_of(256);
  EXPECT_NE(second, first);
  EXPECT_EQ(FakeCuda::graphs, 1);
  EXPECT_EQ(pool_of(64), second);

  const int captures = FakeCuda::captures;
  EXPECT_EQ(pool_of(256), pool_of(64));
  EXPECT_EQ(FakeCuda::captures, captures);
}

TEST(GraphQueueTest, AFailureEndsTheCaptureAndIsTheOneReported) {
  FakeQueue queue;
  const auto fails = [] {
    if (FakeCuda::is_capturing) throw std::runtime_error("out of memory");
  };
  for (const bool ending_fails : {false, true}) {
    FakeCuda::ending_fails = ending_fails;
    EXPECT_THROW(queue.Repeat(32, fails), std::runtime_error);
    EXPECT_FALSE(FakeCuda::is_capturing);
  }
  FakeCuda::ending_fails = true;
  EXPECT_THROW(queue.Repeat(32, [] {}), std::logic_error);
  EXPECT_EQ(FakeCuda::graphs, 0);
  queue.Repeat(32, [] {});
  EXPECT_EQ(FakeCuda::graphs, 1);
}

TEST(GraphQueueTest, NoGraphIsDestroyedWhileAnotherThreadCaptures) {
  auto doomed = std::make_unique<FakeQueue>();
  doomed->Repeat(32, [] {});
  std::future<void> destroyed;
  FakeQueue queue;
  queue.Repeat(32, [&] {
    if (!FakeCuda::is_capturing) return;
    destroyed = std::async(std::launch::async, [&] { doomed.reset(); });
    EXPECT_EQ(destroyed.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  });
  destroyed.get();
  EXPECT_EQ(FakeCuda::graphs, 1);
}

}  // namespace
}  // namespace alea
