#include "base/parallel.h"

#include <atomic>
#include <numeric>
#include <thread>

#include "tests/support/samples.h"

namespace ostraca {

TEST_CASE("second steps run in order, however the first ones finish") {
  std::vector<std::size_t> order;
  ParallelThenInOrder({.threads = 4}, "", 40, [&](std::size_t i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(i * 7 % 4));
    return [&, i] { order.push_back(i); };
  });
  std::vector<std::size_t> expected(40);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(order == expected);
}

TEST_CASE("one slow item holds up no other thread, and only a few results wait for it") {
  std::atomic<std::size_t> finished = 0;
  std::size_t finished_meanwhile = 0;
  ParallelThenInOrder({.threads = 2}, "", 40, [&](std::size_t i) {
    if (i == 0) {
      while (finished < 3) std::this_thread::yield();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      finished_meanwhile = finished;
    }
    ++finished;
    return [] {};
  });
  CHECK(finished_meanwhile == 3);
}

TEST_CASE("a failure stops the work, and no later second step runs") {
  std::size_t last = 0;
  const auto work = [&](std::size_t i) {
    if (i == 5) Fail(ErrorKind::kStorage, "disk full");
    return [&, i] { last = i; };
  };
  CHECK_REFUSED(ParallelThenInOrder({.threads = 3}, "", 1000, work), "disk full");
  CHECK(last < 5);
}

TEST_CASE("cancelling stops the work") {
  std::atomic<int> started = 0;
  const TaskContext task{.threads = 2, .is_cancelled = [&] { return started >= 10; }};
  CHECK(ErrorOf([&] { ParallelFor(task, "", 1000, [&](std::size_t) { ++started; }); }).kind() ==
        ErrorKind::kCancelled);
  CHECK(started <= 11);
}

}  // namespace ostraca
