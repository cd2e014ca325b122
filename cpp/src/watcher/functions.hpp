// The vendors' functions, and what some of them mean to the watcher.
#pragma once

#include "words.hpp"

namespace watcher {

// The catalog's names. The first three talk to the device, and the others build on them.
enum class Library : std::uint8_t { cuda, cuda_driver, hip, cublas, cudnn, nccl, rocblas, miopen };

struct Function {
  const char* symbol;
  Library library;
  std::uint8_t stack_words;

  bool is_runtime_or_driver() const { return library <= Library::hip; }
  bool sets_last_error() const { return library == Library::cuda || library == Library::hip; }
};

constexpr std::size_t kMostFunctions = 8192;

const Function& function_at(std::size_t number);
const Function* find_function(const char* symbol);
const char* name_of(Library library);
// What the library's calls give when it has not been initialized.
int not_initialized(Library library);

// Arguments are numbered from 0, by the words that they take: six in registers, then the stack's.
enum class Action : std::uint8_t {
  none,
  allocate,          // (handle*, bytes)
  allocate_rows,     // (handle*, pitch*, width, rows)
  allocate_box,      // (pitched pointer*, extent)
  allocate_array,    // (handle*), of a size that only the driver knows
  pin,               // (address, bytes)
  release,           // (handle)
  release_all,       //
  launch,            // (kernel), and its stream is `argument`
  launch_by_config,  // (config*, kernel)
  launch_graph,      // (graph, stream)
  wait_for_device,   //
  wait_for_stream,   // (stream)
  copy,              // (to, from, bytes, direction)
  copy_to_host,      //
  choose_device,     // (device or context)
  take_last_error,   //
  peek_last_error,   //
  register_kernel,   // (module, kernel, _, name), and gives no status
  find_kernel,       // (kernel*, module, name)
  convert_kernel,    // (kernel*, the same kernel in another form)
  find_function,     // (name, function*), and its flags are `argument`
};

struct Role {
  Action action;
  std::uint8_t argument;
  bool needs_device;       // so that it fails after a kernel's fault
  bool is_work;            // a program may check it by reading the last error
  bool has_thread_stream;  // a null stream is the thread's own

  bool is_allocation() const { return Action::allocate <= action && action <= Action::pin; }
  bool is_launch() const { return Action::launch <= action && action <= Action::launch_graph; }
  bool reads_last_error() const {
    return action == Action::take_last_error || action == Action::peek_last_error;
  }
};

Role role_of(const Function& function);

}  // namespace watcher
