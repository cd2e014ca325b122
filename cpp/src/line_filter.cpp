// Picks the few lines of a log that a pattern could match, in one pass over its bytes.
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "module.hpp"

namespace py = pybind11;

namespace {

using Id = std::uint32_t;
using Ids = std::vector<Id>;
using Keywords = std::vector<std::string>;

// An Aho-Corasick automaton that ignores letter case, and takes any digit for 0. Keywords come in
// sets, and it says which sets a text has a keyword of.
class Automaton {
 public:
  // Where a state's row starts, with the top bit set if a keyword of a trigger set ends there. The
  // row's last cell says whether any keyword does.
  using State = std::uint32_t;
  static constexpr State kTriggered = State{1} << 31U;
  // A text that has a keyword has its start too, and more of it would hardly narrow the choice.
  static constexpr std::size_t kLongest = 20;

  Automaton() {
    std::uint8_t next = 0;
    for (unsigned char letter = 'a'; letter <= 'z'; ++letter) {
      symbols_[letter] = symbols_[letter - 'a' + 'A'] = ++next;
    }
    std::fill(&symbols_['0'], &symbols_['9' + 1], ++next);
    for (const unsigned char mark : std::string_view(" _-.,:=()[]<>/'\"`#\n")) {
      symbols_[mark] = ++next;
    }
    symbols_['\r'] = symbols_['\n'];
  }

  void build(const std::vector<Keywords>& sets, const std::vector<bool>& is_trigger) {
    std::size_t most_states = 1;
    for (const Keywords& set : sets) {
      for (const std::string& keyword : set) most_states += std::min(keyword.size(), kLongest);
    }
    if (most_states >= kTriggered / kSymbols) throw std::length_error("over 40 MB of keywords");
    next_.reserve(most_states * kSymbols);
    add_state();
    for (Id set = 0; set < sets.size(); ++set) {
      for (const std::string& keyword : sets[set]) ending_[add(keyword) / kSymbols].push_back(set);
    }
    link(is_trigger);
  }

  State step(State state, char byte) const { return next_[state + symbol_of(byte)]; }

  Ids sets_in(std::string_view text) const {
    Ids found;
    found.reserve(kUsualSets);
    State state = 0;
    for (const char byte : text) {
      state = step(state, byte) & ~kTriggered;
      if (next_[state + kEndsKeyword] == 0) continue;
      for (const Id set : ending_[state / kSymbols]) found.push_back(set);
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

 private:
  static constexpr State kSymbols = 48;
  static constexpr State kEndsKeyword = kSymbols - 1;
  static constexpr std::size_t kUsualSets = 32;

  State symbol_of(char byte) const { return symbols_[static_cast<unsigned char>(byte)]; }

  State add_state() {
    next_.resize(next_.size() + kSymbols);
    ending_.emplace_back();
    return static_cast<State>(next_.size() - kSymbols);
  }

  State add(std::string_view keyword) {
    State state = 0;
    for (const char byte : keyword.substr(0, kLongest)) {
      if (step(state, byte) == 0) {
        const State added = add_state();
        next_[state + symbol_of(byte)] = added;
      }
      state = step(state, byte);
    }
    return state;
  }

  void link(const std::vector<bool>& is_trigger) {
    std::vector<std::pair<State, State>> pending = {{0, 0}};  // a state, and its longest suffix
    for (std::size_t done = 0; done < pending.size(); ++done) {
      const auto [state, suffix] = pending[done];
      for (State symbol = 0; symbol < kEndsKeyword; ++symbol) {
        const State shorter = state == 0 ? 0 : next_[suffix + symbol];
        State& target = next_[state + symbol];
        if (target == 0) {
          target = shorter;
          continue;
        }
        pending.emplace_back(target, shorter & ~kTriggered);
        Ids& sets = ending_[target / kSymbols];
        const Ids& inherited = ending_[pending.back().second / kSymbols];
        sets.insert(sets.end(), inherited.begin(), inherited.end());
        next_[target + kEndsKeyword] = sets.empty() ? 0 : 1;
        if (std::any_of(sets.begin(), sets.end(), [&](Id set) { return is_trigger[set]; })) {
          target |= kTriggered;
        }
      }
    }
  }

  std::array<std::uint8_t, 256> symbols_{};
  std::vector<State> next_;
  std::vector<Ids> ending_;
};

class LineFilter {
 public:
  // A label, whether it is reason enough to pick a line, and its sets of keywords, the rarest
  // first. A line gets the label if it has a keyword of each set.
  using GivenTerm = std::tuple<Id, bool, std::vector<Keywords>>;

  explicit LineFilter(const std::vector<GivenTerm>& terms) {
    std::map<Keywords, Id> ids;
    std::vector<Keywords> sets;
    std::vector<bool> is_trigger;
    for (const auto& [label, picks, needed] : terms) {
      Term term{label, picks, {}};
      for (const Keywords& set : needed) {
        const auto [place, is_new] = ids.emplace(set, static_cast<Id>(sets.size()));
        if (is_new) sets.push_back(set);
        term.sets.push_back(place->second);
      }
      is_trigger.resize(sets.size());
      by_rarest_.resize(sets.size());
      if (needed.empty()) {
        if (picks) throw std::invalid_argument("a term that picks lines needs a keyword");
        unconditional_.push_back(label);
      } else {
        if (picks) is_trigger[term.sets[0]] = true;
        by_rarest_[term.sets[0]].push_back(term);
      }
    }
    automaton_.build(sets, is_trigger);
  }

  // In order. Empty unless the line would be picked, or `anyway` is given.
  py::tuple labels(std::string_view line, bool anyway) const {
    const auto [found, is_picked] = labels_of(line);
    py::tuple result(is_picked || anyway ? found.size() : 0);
    for (std::size_t at = 0; at < result.size(); ++at) result[at] = py::int_(found[at]);
    return result;
  }

  // (newlines before it, start, end) for each line that is picked. A carriage return also ends one.
  auto select(std::string_view text) const {
    std::vector<std::size_t> hits = find_triggers(text);
    std::sort(hits.begin(), hits.end());
    std::vector<std::tuple<std::size_t, std::size_t, std::size_t>> lines;
    std::size_t newlines = 0;
    std::size_t counted = 0;
    std::size_t end = 0;
    for (const std::size_t hit : hits) {
      if (hit < end || ends_line(text[hit])) continue;
      std::size_t start = hit;
      while (start > 0 && !ends_line(text[start - 1])) --start;
      end = end_of_line(text, hit);
      if (!labels_of(text.substr(start, end - start)).second) continue;
      newlines += count_newlines(text.substr(counted, start - counted));
      counted = end;
      lines.emplace_back(newlines, start, end);
    }
    return lines;
  }

 private:
  static constexpr std::size_t kLanes = 8;
  // A constant, so that the lanes need no register but for their states.
  static constexpr std::size_t kStretch = 1000;

  struct Term {
    Id label;
    bool picks;
    Ids sets;
  };

  static bool ends_line(char byte) { return byte == '\n' || byte == '\r'; }

  static std::size_t end_of_line(std::string_view text, std::size_t at) {
    while (at < text.size() && !ends_line(text[at])) ++at;
    return at;
  }

  std::pair<Ids, bool> labels_of(std::string_view line) const {
    const Ids sets = automaton_.sets_in(line);
    const auto is_found = [&](Id set) { return std::binary_search(sets.begin(), sets.end(), set); };
    Ids found = unconditional_;
    bool is_picked = false;
    for (const Id set : sets) {
      for (const Term& term : by_rarest_[set]) {
        if (!std::all_of(term.sets.begin() + 1, term.sets.end(), is_found)) continue;
        found.push_back(term.label);
        is_picked = is_picked || term.picks;
      }
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return {std::move(found), is_picked};
  }

  // Each step waits for the last one's load, so stretches of one length are read in turns. Each
  // runs on into the next, for the keywords that lie across the two.
  std::vector<std::size_t> find_triggers(std::string_view text) const {
    std::vector<std::size_t> hits;
    std::size_t at = 0;
    for (; at + (kLanes * kStretch) + Automaton::kLongest <= text.size(); at += kLanes * kStretch) {
      read_in_turns<kLanes>(text, at, at + kStretch + Automaton::kLongest, hits);
    }
    read_in_turns<1>(text, at, text.size(), hits);
    return hits;
  }

  template <std::size_t Lanes>
  void read_in_turns(std::string_view text, std::size_t start, std::size_t end,
                     std::vector<std::size_t>& hits) const {
    std::array<Automaton::State, Lanes> states{};
    for (std::size_t at = start; at < end; ++at) {
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < Lanes; ++lane) {
        states[lane] = automaton_.step(states[lane], text[at + (lane * kStretch)]);
        if (__builtin_expect(states[lane] >= Automaton::kTriggered, 0)) {
          states[lane] -= Automaton::kTriggered;
          note(hits, at + (lane * kStretch));
        }
      }
    }
  }

  // Out of line, which leaves the registers to the lanes.
  [[gnu::noinline, gnu::cold]] static void note(std::vector<std::size_t>& hits, std::size_t at) {
    hits.push_back(at);
  }

  Automaton automaton_;
  std::vector<std::vector<Term>> by_rarest_;
  Ids unconditional_;
};

}  // namespace

void bind_line_filter(py::module_& module) {
  py::class_<LineFilter>(module, "LineFilter")
      .def(py::init<const std::vector<LineFilter::GivenTerm>&>())
      .def("labels", &LineFilter::labels)
      .def("select", &LineFilter::select, py::call_guard<py::gil_scoped_release>());
}
