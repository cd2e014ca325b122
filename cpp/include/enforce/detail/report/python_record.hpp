// Errors as the records of format 1 that the Python package reads and writes.
#pragma once

#include <Python.h>

#include <climits>
#include <string>

#include "../../error.hpp"
#include "memory_record.hpp"
#include "message.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail::python {

// Owns a reference. Null means that a Python error is set.
class Object {
 public:
  explicit Object(PyObject* owned) noexcept : owned_(owned) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() { Py_XDECREF(owned_); }

  PyObject* get() const noexcept { return owned_; }
  explicit operator bool() const noexcept { return owned_ != nullptr; }

 private:
  PyObject* owned_;
};

// A message may hold any bytes.
inline PyObject* text_of(const std::string& text) noexcept {
  return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
}

inline PyObject* location_of(const Error::Location& place) noexcept {
  if (place.file.empty()) return none();
  return Py_BuildValue("{sNsisN}", "file", text_of(place.file), "line", place.line, "function",
                       text_of(place.function));
}

inline PyObject* labels_of(const Error& error) noexcept {
  PyObject* list = PyList_New(0);
  for (const std::string& label : error.labels()) list = appended(list, text_of(label));
  return list;
}

inline PyObject* to_record(const Error& error) noexcept {
  const Text& text = ErrorAccess::text(error);
  // clang-format off
  return Py_BuildValue(
      "{si ss ss sN sN si sN sN sN sN sN si sN sN sN si sd sN sN sN sN}",
      "format", 1,
      "kind", name(shown_kind(error)),
      "recovery", name(error.recovery()),
      "library", text_of(error.library()),
      "status_name", text_of(text.status_name),
      "code", error.code(),
      "summary", ErrorAccess::has_text(error) ? text_of(text.summary) : PyUnicode_FromFormat("%s", error.what()),
      "hint", text_of(text.hint),
      "call", text_of(text.call),
      "location", location_of(text.location),
      "detail", text_of(text.detail),
      "attempts", error.attempts(),
      "backtrace", text_of(text.backtrace),
      "follows", text_of(text.follows),
      "host", text_of(text.host),
      "pid", error.pid(),
      "time", error.time(),
      "device", error.device() < 0 ? none() : PyLong_FromLong(error.device()),
      "kernel", text_of(text.kernel),
      "labels", labels_of(error),
      "memory", memory_record(error.memory()));
  // clang-format on
}

inline PyObject* field_in(PyObject* record, const char* key) noexcept {
  PyObject* value = PyDict_GetItemString(record, key);
  return value == nullptr ? Py_None : value;
}

// An unknown field is None, and a user's subclass may hold anything under a field's name.
inline std::string text_in(PyObject* record, const char* key) {
  const Object bytes(PyUnicode_AsEncodedString(field_in(record, key), "utf-8", "replace"));
  if (bytes) return PyBytes_AsString(bytes.get());
  PyErr_Clear();
  return {};
}

inline double number_in(PyObject* record, const char* key, double unknown = 0) noexcept {
  const double number = PyFloat_AsDouble(field_in(record, key));
  if (PyErr_Occurred() == nullptr) return number;
  PyErr_Clear();
  return unknown;
}

inline int integer_in(PyObject* record, const char* key, int unknown = 0) noexcept {
  const double number = number_in(record, key, unknown);
  return number >= INT_MIN && number <= INT_MAX ? static_cast<int>(number) : unknown;
}

inline Error from_record(PyObject* record) {
  Error error = ErrorAccess::blank(named<Kind>(kKinds, text_in(record, "kind").c_str()));
  ErrorAccess::Facts& facts = ErrorAccess::facts(error);
  facts.recovery = named<Recovery>(kRecoveries, text_in(record, "recovery").c_str());
  facts.code = integer_in(record, "code");
  facts.attempts = integer_in(record, "attempts");
  facts.pid = integer_in(record, "pid");
  facts.device = integer_in(record, "device", -1);
  facts.time = number_in(record, "time");
  Text& text = ErrorAccess::add_text(error);
  text.library = text_in(record, "library");
  text.status_name = text_in(record, "status_name");
  text.summary = text_in(record, "summary");
  text.hint = text_in(record, "hint");
  text.call = text_in(record, "call");
  text.detail = text_in(record, "detail");
  text.host = text_in(record, "host");
  text.kernel = text_in(record, "kernel");
  text.message = text_in(record, "message");
  PyObject* place = field_in(record, "location");
  if (PyDict_Check(place) != 0) {
    text.location = {text_in(place, "file"), integer_in(place, "line"), text_in(place, "function")};
  }
  return error;
}

}  // namespace enforce::detail::python
ENFORCE_DETAIL_END_PRIVATE
