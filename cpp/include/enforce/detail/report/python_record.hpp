// Errors as the records of format 1 that the Python package reads and writes.
#pragma once

#include <pybind11/pybind11.h>

#include <memory>
#include <string>
#include <utility>

#include "message.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// A message may hold any bytes.
inline pybind11::object python_text(const std::string& text) {
  return pybind11::bytes(text).attr("decode")("utf-8", "replace");
}

inline pybind11::dict to_record(const Error& error) {
  using pybind11::arg;
  const Text& text = ErrorAccess::text(error);
  pybind11::dict record(
      arg("format") = 1, arg("kind") = facts_of(error.kind()).name,
      arg("recovery") = facts_of(error.recovery()).name, arg("library") = error.library(),
      arg("status_name") = text.status_name, arg("code") = error.code(),
      arg("summary") = python_text(ErrorAccess::has_text(error) ? text.summary : error.what()),
      arg("hint") = text.hint, arg("call") = python_text(text.call),
      arg("detail") = python_text(text.detail), arg("attempts") = error.attempts(),
      arg("backtrace") = python_text(text.backtrace), arg("follows") = python_text(text.follows));
  if (!text.location.file.empty()) {
    record["location"] = pybind11::dict(arg("file") = python_text(text.location.file),
                                        arg("line") = text.location.line,
                                        arg("function") = python_text(text.location.function));
  }
  return record;
}

inline std::string text_in(const pybind11::handle record, const char* key) {
  const pybind11::object value = record[key];
  return value.is_none()
             ? ""
             : pybind11::str(value).attr("encode")("utf-8", "replace").cast<std::string>();
}

inline int number_in(const pybind11::handle record, const char* key) {
  const pybind11::object value = record[key];
  return value.is_none() ? 0 : value.cast<int>();
}

// The Python package may be newer, and know a name that this header does not.
template <class Enum, class Table>
Enum named(const Table& table, const std::string& name, Enum otherwise) {
  for (std::size_t index = 0; index < std::size(table); ++index) {
    if (name == table[index].name) return static_cast<Enum>(index);
  }
  return otherwise;
}

inline Error from_record(const pybind11::handle record) {
  Status status = status_of(named(kKinds, text_in(record, "kind"), Kind::internal));
  status.recovery = named(kRecoveries, text_in(record, "recovery"), Recovery::restart_process);
  status.code = number_in(record, "code");
  Error error =
      ErrorAccess::blank(text_in(record, "library").c_str(), status, number_in(record, "attempts"));
  auto shared = std::make_shared<Text>();
  Text& text = *shared;
  text.status_name = text_in(record, "status_name");
  text.summary = text_in(record, "summary");
  text.hint = text_in(record, "hint");
  text.call = text_in(record, "call");
  text.detail = text_in(record, "detail");
  text.message = text_in(record, "message");
  if (const pybind11::object place = record["location"]; !place.is_none()) {
    text.location = {text_in(place, "file"), number_in(place, "line"), text_in(place, "function")};
  }
  ErrorAccess::set_text(error, std::move(shared));
  return error;
}

}  // namespace enforce::detail
#pragma GCC visibility pop
