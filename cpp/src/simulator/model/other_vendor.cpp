#include "other_vendor.hpp"

#include <link.h>

#include <string_view>

#include "process.hpp"

namespace simulator {

void say_if_loaded(const char* runtime, const char* line) {
  std::string_view wanted = runtime;
  const auto is_it = [](dl_phdr_info* library, std::size_t /*size*/, void* start) {
    const std::string_view path = library->dlpi_name;
    const std::string_view file = path.substr(path.rfind('/') + 1);
    return static_cast<int>(file.rfind(*static_cast<std::string_view*>(start), 0) == 0);
  };
  if (dl_iterate_phdr(is_it, &wanted) != 0) enter([&] { say_once(line); });
}

}  // namespace simulator
