#include "module.hpp"

#include "memory.hpp"
#include "platform.hpp"
#include "settings.hpp"

namespace simulator {
namespace {

struct Symbol {
  std::shared_ptr<Module> module;
  std::string name;
};

}  // namespace

Handle add_module(const void* image) {
  const auto module = std::make_shared<Module>();
  module->image = image;
  return add_handle(module);
}

void remove_module(Handle module) {
  const auto found = from_handle<Module>(module);
  // Two libraries can share a key, by way of an inline function. It is the first one's.
  const auto forget = [&](auto& all, const void* key) {
    const auto entry = all.find(key);
    if (entry != all.end() && entry->second->module == found) all.erase(entry);
  };
  for (const void* key : found->keys) {
    forget(the<Handles<Kernel>>(), key);
    forget(the<Handles<Symbol>>(), key);
  }
  // Its variables stay, for a kernel that is still running as the program exits.
  remove_handle<Module>(module);
}

void check_code(Module& module) {
  if (!module.has_code.has_value()) module.has_code = platform::has_code_for_card(module.image);
  if (!*module.has_code) {
    refuse(Status::no_code_for_card, "The module has no code for %s", settings().arch.c_str());
  }
}

void add_kernel(Handle module, const void* key, const char* name) {
  const auto owner = from_handle<Module>(module);
  owner->keys.push_back(key);
  the<Handles<Kernel>>().emplace(key, std::make_shared<Kernel>(Kernel{owner, name}));
}

void add_variable(Handle module, const void* key, const char* name, std::size_t bytes) {
  const auto owner = from_handle<Module>(module);
  owner->keys.push_back(key);
  owner->variables[name].bytes = bytes;
  the<Handles<Symbol>>().emplace(key, std::make_shared<Symbol>(Symbol{owner, name}));
}

void* add_managed_variable(Handle module, const char* name, std::size_t bytes) {
  void* address = add_block(MemoryKind::variable, bytes, nullptr);
  add_variable(module, address, name, bytes);
  return find_variable(address).managed = address;
}

std::shared_ptr<Kernel> find_kernel(const void* key) {
  current_context();
  auto kernel = from_handle<Kernel>(key, Status::invalid_kernel);
  check_code(*kernel->module);
  return kernel;
}

void* address_on(int device, Variable& variable) {
  if (variable.managed != nullptr) return variable.managed;
  void*& address = variable.addresses[device];
  if (address == nullptr) address = add_block(MemoryKind::variable, variable.bytes, nullptr);
  return address;
}

Variable& find_variable(const void* key) {
  const auto symbol = from_handle<Symbol>(key, Status::invalid_symbol);
  return symbol->module->variables[symbol->name];
}

void* part_of_variable(const void* key, std::size_t offset, std::size_t bytes) {
  const int device = current_context().device->index;
  auto& variable = find_variable(key);
  check_code(*from_handle<Symbol>(key)->module);
  require(offset <= variable.bytes && bytes <= variable.bytes - offset);
  return static_cast<char*>(address_on(device, variable)) + offset;
}

}  // namespace simulator
