#include "module.hpp"

PYBIND11_MODULE(_native, module, pybind11::mod_gil_not_used()) {
  bind_success_path(module);
  bind_line_filter(module);
  bind_log_text(module);
  bind_interruption(module);
  bind_holders(module);
}
