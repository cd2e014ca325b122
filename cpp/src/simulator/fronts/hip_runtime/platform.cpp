// What makes the model one of AMD's cards.
#include "model/platform.hpp"

#include <cctype>
#include <cstdlib>
#include <numeric>

#include "hip.hpp"
#include "images.hpp"
#include "model/other_vendor.hpp"
#include "model/settings.hpp"

namespace simulator::hip_runtime {
namespace {

long number_in(const std::string& text, int base = 10) {
  return std::strtol(text.c_str(), nullptr, base);
}

bool is_set(const char* variable) {
  return std::getenv(variable) != nullptr;  // NOLINT(concurrency-mt-unsafe): there is no other way
}

// The digits after "gfx". The last two are the minor version and the stepping.
std::string version_of_card() {
  unsigned major = 0, minor = 0, stepping = 0;
  const auto pretended = environment("HSA_OVERRIDE_GFX_VERSION");
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the count of fields is checked
  if (std::sscanf(pretended.c_str(), "%u.%u.%u", &major, &minor, &stepping) != 3) {
    return settings().arch.substr(3);
  }
  char digits[32];
  std::snprintf(digits, sizeof digits, "%u%x%x", major, minor, stepping);
  return digits;
}

bool is_instinct(const std::string& version) {
  return version == "908" || version == "90a" || (version.size() == 3 && version >= "940");
}

// The target whose code runs on the whole of the card's family, if there is one.
std::string generic_target() {
  const auto card = platform::hardware();
  const auto version = version_of_card();
  if (is_instinct(version)) return card.minor >= 4 ? "gfx9-4-generic" : "";
  const auto minor = card.major == 10 ? "-" + std::to_string(card.minor) : "";
  return "gfx" + std::to_string(card.major) + minor + "-generic";
}

// Code that does not name a feature runs whether it is on or off.
bool runs_on_card(std::string_view target) {
  const auto card = target_of_card();
  const auto processor = target.substr(0, target.find(':'));
  const auto clashes = [&](const std::string& feature) {
    const auto ours = card.find(feature), theirs = target.find(feature);
    return ours != std::string::npos && theirs != std::string::npos &&
           card.substr(ours + feature.size(), 1) != target.substr(theirs + feature.size(), 1);
  };
  return (processor == "gfx" + version_of_card() || processor == generic_target() ||
          processor == "amdgcnspirv") &&
         !clashes(":sramecc") && !clashes(":xnack");
}

// By their place in `cards`, or by the start of their UUID.
std::vector<int> cards_named(const std::string& name, const std::vector<int>& cards) {
  std::vector<int> named;
  for (std::size_t at = 0; at < cards.size(); ++at) {
    const bool is_uuid = ("GPU-" + unique_id(cards[at])).rfind(name, 0) == 0 && name.size() > 4;
    if (is_uuid || name == std::to_string(at)) named.push_back(cards[at]);
  }
  return named;
}

// Without spaces, and in the letter case of a UUID.
std::string tidied(const std::string& list) {
  std::string tidy;
  for (const unsigned char letter : list) {
    if (std::isxdigit(letter) != 0) {
      tidy += static_cast<char>(std::tolower(letter));
    } else if (letter != ' ') {
      tidy += static_cast<char>(std::toupper(letter));
    }
  }
  return tidy;
}

// The list ends at the first entry that names no card. ROCr's also ends at a repeat, which HIP
// skips, and at a name of two cards, of which HIP takes the first.
std::vector<int> chosen_by(const char* variable, const std::vector<int>& cards, bool is_rocr) {
  if (!is_set(variable)) return cards;
  std::vector<int> chosen;
  std::string list = (is_rocr ? tidied(environment(variable)) : environment(variable)) + ",";
  for (; !list.empty(); list.erase(0, list.find(',') + 1)) {
    const auto named = cards_named(list.substr(0, list.find(',')), cards);
    if (named.empty()) break;
    const bool is_repeat = std::count(chosen.begin(), chosen.end(), named.front()) != 0;
    if (is_rocr && (is_repeat || named.size() > 1)) break;
    if (!is_repeat) chosen.push_back(named.front());
  }
  return chosen;
}

[[gnu::constructor]] void notice_cuda() {
  for (const char* runtime : {"libcudart.so", "libcuda.so"}) {
    say_if_loaded(runtime,
                  "this program is linked to CUDA, but the simulated GPU is AMD's. For an NVIDIA "
                  "card, give `enforce simulate` an architecture such as `--arch sm_90`.");
  }
}

}  // namespace

std::string target_of_card() {
  const auto version = version_of_card();
  if (!is_instinct(version)) return "gfx" + version;
  return "gfx" + version + ":sramecc+:xnack" + (environment("HSA_XNACK") == "1" ? "+" : "-");
}

std::string unique_id(int card) {
  char digits[20];
  std::snprintf(digits, sizeof digits, "%02x656e666f726365", card);
  return digits;
}

}  // namespace simulator::hip_runtime

namespace simulator::platform {

using namespace hip_runtime;

Hardware hardware() {
  const auto version = version_of_card();
  Hardware card;
  card.major = static_cast<int>(number_in(version.substr(0, version.size() - 2)));
  card.minor = static_cast<int>(number_in(version.substr(version.size() - 2, 1), 16));
  card.warp_size = card.major >= 10 ? 32 : 64;
  card.processors = 104;
  card.threads_per_processor = 2048;
  card.threads_per_block = 1024;
  card.largest_block = {1024, 1024, 1024};
  // Every card reports 65536, but only the newer ones are held to it.
  const unsigned rows = card.major >= 12 ? 65536 : UINT32_MAX;
  card.largest_grid = {UINT32_MAX, rows, rows};
  card.shared_bytes = card.largest_shared_bytes = std::size_t{version == "950" ? 160U : 64U} << 10U;
  return card;
}

std::vector<int> visible_cards() {
  std::vector<int> all(static_cast<std::size_t>(settings().card_count));
  std::iota(all.begin(), all.end(), 0);
  return chosen_by(is_set("HIP_VISIBLE_DEVICES") ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES",
                   chosen_by("ROCR_VISIBLE_DEVICES", all, true), false);
}

bool launches_block() {
  const auto is_on = [](const char* variable, unsigned bit) {
    return (static_cast<unsigned>(number_in(environment(variable))) & bit) != 0;
  };
  return is_on("HIP_LAUNCH_BLOCKING", 1) || is_on("AMD_SERIALIZE_KERNEL", 2);
}

bool has_code_for_card(const void* image) {
  const Image found = read_image(image);
  if (found.bytes.empty()) {
    say_once("the simulated GPU cannot read compressed device code, and takes it to fit the card.");
    return true;
  }
  return std::any_of(found.targets.begin(), found.targets.end(), runs_on_card);
}

}  // namespace simulator::platform
