#include "elements.hpp"

#include <cstring>
#include <type_traits>

#include "call.hpp"

namespace simulator::nccl {
namespace {

template <class T>
T folded(T total, T part, int operation) {
  // Integers wrap round.
  using Wide = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  if (operation == ncclMax) return std::max(total, part);
  if (operation == ncclMin) return std::min(total, part);
  const auto left = static_cast<Wide>(+total), right = static_cast<Wide>(+part);
  return static_cast<T>(operation == ncclProd ? left * right : left + right);
}

template <class T>
void fold_as(std::string& total, const std::string& part, int operation, int divisor) {
  for (std::size_t at = 0; at < total.size(); at += sizeof(T)) {
    T left, right;
    std::memcpy(&left, &total[at], sizeof(T));
    std::memcpy(&right, &part[at], sizeof(T));
    left = static_cast<T>(folded(left, right, operation) / static_cast<T>(divisor));
    std::memcpy(&total[at], &left, sizeof(T));
  }
}

struct Element {
  int type;
  std::size_t bytes;
  decltype(&fold_as<float>) fold = nullptr;
};

template <class T>
constexpr Element plain(int type) {
  return {type, sizeof(T), fold_as<T>};
}

const Element& element_of(int type) {
  static constexpr Element kElements[] = {
      plain<std::int8_t>(ncclInt8),
      plain<std::uint8_t>(ncclUint8),
      plain<std::int32_t>(ncclInt32),
      plain<std::uint32_t>(ncclUint32),
      plain<std::int64_t>(ncclInt64),
      plain<std::uint64_t>(ncclUint64),
      plain<float>(ncclFloat32),
      plain<double>(ncclFloat64),
      {ncclFloat16, 2},
      {ncclBfloat16, 2},
      {ncclFloat8e4m3, 1},
      {ncclFloat8e5m2, 1},
  };
  for (const auto& each : kElements) {
    if (each.type == type) return each;
  }
  refuse(Status::invalid_value, "invalid type %d", type);
}

}  // namespace

std::size_t bytes_of(std::size_t count, int type) {
  std::size_t bytes = 0;
  require(!__builtin_mul_overflow(count, element_of(type).bytes, &bytes));
  return bytes;
}

void fold(std::string& total, const std::string& part, int type, int operation, int divisor) {
  if (const auto fold_elements = element_of(type).fold) {
    fold_elements(total, part, operation, divisor);
  } else if (!total.empty()) {
    say_once(
        "the simulated NCCL does not reduce floats of under 32 bits, and gives the first rank's "
        "values");
  }
}

}  // namespace simulator::nccl
