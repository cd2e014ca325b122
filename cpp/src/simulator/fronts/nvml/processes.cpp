#include "call.hpp"
#include "model/ledger.hpp"

namespace simulator::nvml {
namespace {

template <class Process>
int list_processes(Handle device, unsigned* count, Process* processes) {
  return call([&] {
    const auto holders = holders_of(card_of(device));
    require(count != nullptr && (*count == 0 || processes != nullptr));
    const std::size_t room = std::exchange(*count, static_cast<unsigned>(holders.size()));
    demand(holders.size() <= room, NVML_ERROR_INSUFFICIENT_SIZE);
    std::transform(holders.begin(), holders.end(), processes, [](const Holder& holder) {
      Process process{};
      process.pid = static_cast<unsigned>(holder.process);
      process.usedGpuMemory = holder.bytes;
      if constexpr (std::is_same_v<Process, nvmlProcessInfo_t>) {
        process.gpuInstanceId = process.computeInstanceId = UINT32_MAX;  // the card is not split
      }
      return process;
    });
  });
}

std::string name_of(unsigned process) {
  if (process == kOutsider) return "simulated-neighbour";
  const std::string path = "/proc/" + std::to_string(process) + "/cmdline";
  std::FILE* file = std::fopen(path.c_str(), "re");
  demand(file != nullptr, NVML_ERROR_NOT_FOUND);
  char arguments[4096] = {};
  const std::size_t size = std::fread(arguments, 1, sizeof arguments - 1, file);
  std::fclose(file);
  demand(size > 0, NVML_ERROR_NOT_FOUND);
  return arguments;
}

}  // namespace

EXPORTED int nvmlDeviceGetComputeRunningProcesses(Handle device, unsigned* count,
                                                  nvmlProcessInfo_v1_t* processes) {
  return list_processes(device, count, processes);
}

EXPORTED int nvmlDeviceGetComputeRunningProcesses_v2(Handle device, unsigned* count,
                                                     nvmlProcessInfo_t* processes) {
  return list_processes(device, count, processes);
}

EXPORTED int nvmlDeviceGetComputeRunningProcesses_v3(Handle device, unsigned* count,
                                                     nvmlProcessInfo_t* processes) {
  return list_processes(device, count, processes);
}

EXPORTED int nvmlDeviceGetGraphicsRunningProcesses_v3(Handle device, unsigned* count,
                                                      nvmlProcessInfo_t* /*processes*/) {
  return answer(count, [&] {
    card_of(device);
    return 0;
  });
}

EXPORTED int nvmlSystemGetProcessName(unsigned process, char* name, unsigned size) {
  return call([&] { store_text(name, size, name_of(process)); });
}

}  // namespace simulator::nvml
