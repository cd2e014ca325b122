#include "plan.hpp"

#include <algorithm>
#include <climits>
#include <cstdio>

#include "table.hpp"

namespace watcher {
namespace {

constexpr std::size_t kMostOrders = std::size_t{16} * kMostInjections;

bool has_been_read;
Order all_orders[kMostOrders];
std::size_t order_count;
Table<bool, 512> statuses;

Word key_of(const char* meaning, const char* library, int status) {
  return hash_of(hash_of_text(meaning), hash_of_text(library), status);
}

// NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): enforce has written the numbers
void read_line(const char* line) {
  char meaning[32];
  char name[128];
  Order order{};
  if (std::sscanf(line, "fail %127s %u %zu %zu %d", name, &order.injection, &order.nth,
                  &order.fingerprint, &order.status) == 5) {
    order.function = find_function(name);
    if (order.injection < kMostInjections && order_count < kMostOrders) {
      all_orders[order_count++] = order;
    }
  } else if (std::sscanf(line, "%31s %127s %d", meaning, name, &order.status) == 3) {
    statuses.put(key_of(meaning, name, order.status), true);
  }
}
// NOLINTEND(bugprone-unchecked-string-to-number-conversion)

}  // namespace

void read_plan(const char* folder) {
  if (has_been_read || folder == nullptr) return;
  has_been_read = true;
  char text[PATH_MAX];
  std::snprintf(text, sizeof text, "%s/plan", folder);
  // It is closed on exec, and reading it cancels no thread.
  std::FILE* file = std::fopen(text, "rec");
  if (file == nullptr) return;
  while (std::fgets(text, sizeof text, file) != nullptr) read_line(text);
  std::fclose(file);
}

Orders orders() { return {all_orders, all_orders + order_count}; }

bool has_order_for(const Function& function) {
  return std::any_of(orders().begin(), orders().end(),
                     [&](const Order& each) { return each.function == &function; });
}

bool is_fatal(Library library, int status) {
  return statuses.find(key_of("fatal", name_of(library), status)) != nullptr;
}

bool is_out_of_memory(Library library, int status) {
  return statuses.find(key_of("out_of_memory", name_of(library), status)) != nullptr;
}

}  // namespace watcher
