// The code that a program has loaded: modules, with their kernels and variables.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "device.hpp"

namespace simulator {

struct Variable {
  std::size_t bytes = 0;
  std::map<int, void*> addresses;  // by device. It is made on first use, and holds zeros.
  void* managed = nullptr;         // or else its one address
};

struct Module {
  const void* image = nullptr;  // in the vendor's format
  std::string own_image;        // where the program may free the original
  std::optional<bool> has_code;
  std::map<std::string, Variable> variables;
  std::vector<const void*> keys;  // of its kernels and symbols
};

struct Kernel {
  std::shared_ptr<Module> module;
  std::string name;              // mangled
  std::size_t shared_bytes = 0;  // that it has asked to be allowed
};

// The image is read only when it is first needed, since a framework registers gigabytes.
Handle add_module(const void* image);
void remove_module(Handle module);
// Refuses if the module has no code for the card.
void check_code(Module& module);

// A key is how the program will name the thing: as a rule, the address of its twin on the host.
void add_kernel(Handle module, const void* key, const char* name);
void add_variable(Handle module, const void* key, const char* name, std::size_t bytes);
void* add_managed_variable(Handle module, const char* name, std::size_t bytes);

// It is fit to launch.
std::shared_ptr<Kernel> find_kernel(const void* key);

void* address_on(int device, Variable& variable);
Variable& find_variable(const void* key);
// The address in the current context of a part of a variable.
void* part_of_variable(const void* key, std::size_t offset, std::size_t bytes);

}  // namespace simulator
