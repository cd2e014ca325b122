#include <enforce/enforce.hpp>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "harness.hpp"

namespace {

using Texts = std::vector<std::string>;

Texts labels_now() {
  const auto error = THROWN(CheckError, ENFORCE(false));
  return {error.labels().begin(), error.labels().end()};
}

}  // namespace

CASE(guards_label_an_error_from_the_outside_in) {
  const enforce::Guard epoch("epoch ", 3);
  const enforce::Guard layer(std::string("layer %s {} ") + "norm");
  const auto error = THROWN(CheckError, ENFORCE(false));

  EXPECT(error.labels().size() == 2 && error.labels()[0] == "epoch 3");
  EXPECT_IN("\n  during:   epoch 3 > layer %s {} norm", error.what());
}

CASE(a_label_ends_with_its_guard_and_stays_on_the_error) {
  const auto error = THROWN(CheckError, const enforce::Guard step("step"); ENFORCE(false));

  EXPECT(error.labels().size() == 1);
  EXPECT(labels_now().empty());
}

CASE(a_label_is_only_its_own_threads) {
  const enforce::Guard outer("main");
  std::thread([] {
    const enforce::Guard inner("worker");
    EXPECT(labels_now() == Texts{"worker"});
  }).join();

  EXPECT(labels_now() == Texts{"main"});
}

CASE(a_guard_may_end_out_of_order_or_on_another_thread) {
  auto first = std::make_unique<enforce::Guard>("first");
  auto second = std::make_unique<enforce::Guard>("second");
  const enforce::Guard third("third");

  first.reset();
  EXPECT(labels_now() == Texts{"second", "third"});
  std::thread([&] { second.reset(); }).join();
  EXPECT(labels_now() == Texts{"third"});
}
