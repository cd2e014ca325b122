#include "letters.hpp"

#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "model/settings.hpp"

namespace simulator::nccl {
namespace {

std::string path_of(const std::string& letter) { return shared_file("nccl-" + letter); }

bool is_unread(const std::string& letter) { return access(path_of(letter).c_str(), F_OK) == 0; }

bool post(const Correspondence::Outgoing& letter) {
  if (is_unread(letter.name)) return false;  // a graph uses the same name at each launch
  const std::string path = path_of(letter.name), draft = path + ".draft";
  std::ofstream file(draft, std::ios::binary);
  file.write(static_cast<const char*>(letter.start), static_cast<std::streamsize>(letter.bytes));
  file.close();
  if (file && std::rename(draft.c_str(), path.c_str()) == 0) return true;
  say_once("the simulated NCCL waits, since it cannot write in " + shared_file(""));
  return false;
}

bool collect(Correspondence::Incoming& letter) {
  const std::string path = path_of(letter.name);
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) return false;
  letter.text.resize(static_cast<std::size_t>(file.tellg()));
  file.seekg(0).read(letter.text.data(), static_cast<std::streamsize>(letter.text.size()));
  return file && unlink(path.c_str()) == 0;
}

}  // namespace

bool Correspondence::advance() {
  bool has_finished = true;
  for (auto& letter : outgoing) {
    letter.is_posted = letter.is_posted || post(letter);
    has_finished &= letter.is_posted && !(waits_until_read && is_unread(letter.name));
  }
  for (auto& letter : incoming) {
    letter.has_come = letter.has_come || collect(letter);
    has_finished &= letter.has_come;
  }
  if (has_finished) {
    if (on_arrival) on_arrival(incoming);
    *this = {};
  }
  return has_finished;
}

void Correspondence::withdraw() const {
  for (const auto& letter : outgoing) {
    if (letter.is_posted) unlink(path_of(letter.name).c_str());
  }
}

}  // namespace simulator::nccl
