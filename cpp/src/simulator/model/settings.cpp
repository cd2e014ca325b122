#include "settings.hpp"

#include <sys/stat.h>

#include <cstdlib>

#include "process.hpp"

namespace simulator {
namespace {

std::string setting(const std::string& name) {
  const std::string variable = "ENFORCE_SIMULATOR_" + name;
  std::string value = environment(variable.c_str());
  if (value.empty()) {
    say_once("the simulated GPU is loaded, but " + variable +
             " is not set. Pass on all of the environment that `enforce simulate` made.");
    refuse(Status::no_device);
  }
  return value;
}

std::size_t number_setting(const std::string& name) {
  return std::strtoull(setting(name).c_str(), nullptr, 10);
}

// A line for each: the status, 1 if it is fatal, and the kernel, with a space between them.
std::vector<PlannedFault> read_faults(const std::string& lines) {
  std::vector<PlannedFault> faults;
  for (std::size_t start = 0, end = 0; (end = lines.find('\n', start)) != std::string::npos;
       start = end + 1) {
    const std::string line = lines.substr(start, end - start);
    char* rest = nullptr;
    const auto status = static_cast<Status>(std::strtol(line.c_str(), &rest, 10));
    const bool is_fatal = std::strtol(rest, &rest, 10) != 0;
    faults.push_back({*rest == ' ' ? rest + 1 : rest, status, is_fatal});
  }
  return faults;
}

}  // namespace

Settings::Settings()
    : memory(number_setting("MEMORY")),
      occupied(number_setting("OCCUPIED")),
      card_count(static_cast<int>(number_setting("DEVICES"))),
      arch(setting("ARCH")),
      faults(read_faults(environment("ENFORCE_SIMULATOR_FAULTS"))) {}

Settings& settings() { return the<Settings>(); }

std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is no other way
  return value != nullptr ? value : "";
}

std::string shared_file(const std::string& name) {
  const std::string folder = setting("FOLDER");
  mkdir(folder.c_str(), S_IRWXU);  // if this fails, so does opening the file
  return folder + "/" + name;
}

}  // namespace simulator
