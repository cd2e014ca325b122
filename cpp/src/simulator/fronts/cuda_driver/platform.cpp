// What makes the model one of NVIDIA's cards.
#include "model/platform.hpp"

#include <algorithm>
#include <cstdlib>

#include "images.hpp"
#include "model/device.hpp"
#include "model/other_vendor.hpp"
#include "model/settings.hpp"

namespace simulator::platform {
namespace {

// By its number, or by the start of its UUID. -1 if there is none.
int card_named(const std::string& name) {
  char* end = nullptr;
  const long number = std::strtol(name.c_str(), &end, 10);
  for (int card = 0; card < settings().card_count; ++card) {
    const bool is_uuid = name.size() > 4 && card_uuid_text(card).rfind(name, 0) == 0;
    if (is_uuid || (end != name.c_str() && number == card)) return card;
  }
  return -1;
}

bool is_jetson(int arch) {
  return arch == 32 || arch == 53 || arch == 62 || arch == 72 || arch == 87 || arch == 101;
}

bool runs_on(int arch, const cuda_driver::Code& code) {
  if (code.is_ptx && code.suffix != 'a' && code.suffix != 'f') return code.arch <= arch;
  const bool is_thor_by_its_earlier_name = code.arch == 101 && arch == 110;
  if (code.arch == arch || is_thor_by_its_earlier_name) return true;
  // A Jetson shares no cubins, except that an Orin takes earlier ones from CUDA 13.2 on.
  if (code.suffix == 'a' || is_jetson(code.arch) || (is_jetson(arch) && arch != 87)) return false;
  return code.arch < arch && code.arch / 10 == arch / 10;
}

[[gnu::constructor]] void notice_hip() {
  say_if_loaded(
      "libamdhip64.so",
      "this program is linked to HIP's runtime, but the simulated GPU is NVIDIA's. "
      "For an AMD card, give `enforce simulate` an architecture such as `--arch gfx90a`.");
}

}  // namespace

Hardware hardware() {
  struct Generation {
    int arch, threads_per_processor;
    std::size_t largest_shared_kib;
  };
  // From the table of compute capabilities in CUDA's programming guide, the newest first.
  static constexpr Generation kGenerations[] = {
      {120, 1536, 99}, {110, 1536, 227}, {90, 2048, 227}, {89, 1536, 99}, {87, 1536, 163},
      {86, 1536, 99},  {80, 2048, 163},  {75, 1024, 64},  {70, 2048, 96}, {0, 2048, 48}};
  const auto arch = static_cast<int>(std::strtol(settings().arch.c_str() + 3, nullptr, 10));
  const auto* generation = std::find_if(std::begin(kGenerations), std::end(kGenerations),
                                        [&](auto& each) { return each.arch <= arch; });
  Hardware card;
  card.major = arch / 10;
  card.minor = arch % 10;
  card.warp_size = 32;
  card.processors = 132;
  card.threads_per_processor = generation->threads_per_processor;
  card.threads_per_block = 1024;
  card.largest_block = {1024, 1024, 64};
  card.largest_grid = {0x7fff'ffff, 65535, 65535};
  card.shared_bytes = std::size_t{48} * 1024;
  card.largest_shared_bytes = generation->largest_shared_kib * 1024;
  return card;
}

// The list ends at the first entry that names no card.
std::vector<int> visible_cards() {
  std::vector<int> cards;
  const char* chosen = std::getenv("CUDA_VISIBLE_DEVICES");  // NOLINT(concurrency-mt-unsafe)
  if (chosen == nullptr) {
    for (int card = 0; card < settings().card_count; ++card) cards.push_back(card);
    return cards;
  }
  const std::string list = std::string(chosen) + ",";
  for (std::size_t start = 0, end = 0; (end = list.find(',', start)) != std::string::npos;
       start = end + 1) {
    const int card = card_named(list.substr(start, end - start));
    if (card < 0) break;
    require(std::count(cards.begin(), cards.end(), card) == 0, Status::invalid_device);
    cards.push_back(card);
  }
  return cards;
}

bool launches_block() { return environment("CUDA_LAUNCH_BLOCKING") == "1"; }

bool has_code_for_card(const void* image) {
  const auto card = hardware();
  const auto codes = cuda_driver::read_image(image).codes;
  return std::any_of(codes.begin(), codes.end(), [&](const cuda_driver::Code& code) {
    return runs_on(card.major * 10 + card.minor, code);
  });
}

}  // namespace simulator::platform
