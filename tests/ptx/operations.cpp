#include "operations.hpp"

#include <set>
#include <sstream>

namespace ptx {
namespace {

// All memory is the host's, with one kind of address. A block's threads take turns, so there is
// nothing to order. The host rounds to the nearest too.
bool changes_nothing(const std::string& word) {
  static const std::set<std::string> words{"global", "local", "param", "to", "volatile", "nc",
                                           "v2",     "v4",    "uni",   "rn", "gl",       "sys"};
  return words.count(word) != 0;
}

Operation find(const Operations& operations, const std::string& name) {
  const auto found = operations.find(name);
  return found != operations.end() ? found->second : nullptr;
}

}  // namespace

std::optional<Type> type_named(const std::string& name) {
  if (name == "pred") return Type{'b', 1};
  for (const char family : {'b', 'u', 's', 'f'}) {
    for (const unsigned width : {8U, 16U, 32U, 64U}) {
      const Type type{family, width};
      if (name == family + std::to_string(width) && (!type.is_real() || width >= 32)) return type;
    }
  }
  return std::nullopt;
}

Instruction instruction_named(const std::string& opcode) {
  std::istringstream words(opcode);
  std::string name;
  std::vector<Type> types;
  std::getline(words, name, '.');
  for (std::string word; std::getline(words, word, '.');) {
    if (const auto type = type_named(word)) {
      types.push_back(*type);
    } else if (!changes_nothing(word)) {
      name += "." + word;
    }
  }
  Instruction instruction;
  if (!types.empty()) instruction.type = types.front(), instruction.source_type = types.back();

  static const Operations on_integers = integer_operations(), on_reals = real_operations();
  static const Operations on_any[] = {comparisons(), memory_operations(), control_operations()};
  const bool is_real = instruction.type.is_real() || instruction.source_type.is_real();
  instruction.run = find(is_real ? on_reals : on_integers, name);
  for (const auto& operations : on_any) {
    if (instruction.run == nullptr) instruction.run = find(operations, name);
  }
  if (instruction.run == nullptr) not_known(opcode);
  return instruction;
}

}  // namespace ptx
