// The parts of the package's native module.
#pragma once

#include <pybind11/pybind11.h>

#include <cstddef>
#include <string_view>

void bind_success_path(pybind11::module_& module);
void bind_line_filter(pybind11::module_& module);
void bind_log_text(pybind11::module_& module);
void bind_interruption(pybind11::module_& module);
void bind_holders(pybind11::module_& module);

std::size_t count_newlines(std::string_view text);
