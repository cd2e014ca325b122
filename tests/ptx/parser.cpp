#include <cstdio>
#include <cstdlib>

#include "operations.hpp"
#include "thread.hpp"
#include "tokens.hpp"

namespace ptx {
namespace {

using Names = std::map<std::string, Operand>;

Names special_registers() {
  Names names{{"%clock64", {Operand::kClock}}, {"%globaltimer", {Operand::kClock}}};
  std::size_t index = 0;
  for (const std::string name : kPlaceNames) {
    for (const char* axis : {".x", ".y", ".z"}) names[name + axis] = {Operand::kPlace, index++};
  }
  return names;
}

struct Declared {
  std::string name;
  Type type;
  std::size_t alignment;
  std::size_t bytes;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  Module read_module() {
    bool is_external = false;
    while (!tokens_.peek().empty()) {
      const std::string word = tokens_.take();
      if (word == ".version" || word == ".target" || word == ".address_size") {
        tokens_.take();
      } else if (word == ".global") {
        read_global();
      } else if (word == ".entry" || word == ".func") {
        read_function(is_external);
      } else if (word != ".visible" && word != ".weak" && word != ".extern") {
        not_known(word);
      }
      is_external = word == ".extern";
    }
    return std::move(module_);
  }

 private:
  // `.align 8 .b8 name[16]`, or `.u64 .ptr .align 1 name`, where that is of what it points to.
  Declared read_declaration() {
    const Bits alignment = tokens_.accept(".align") ? tokens_.take_number() : 0;
    const std::string type_name = tokens_.take();
    const auto type = type_named(type_name.substr(1));
    if (!type) not_known(type_name);
    if (tokens_.accept(".ptr") && tokens_.accept(".align")) tokens_.take_number();
    Declared declared{tokens_.take(), *type, std::max<Bits>(alignment, type->bytes()),
                      type->bytes()};
    if (tokens_.accept("[")) {
      declared.bytes *= tokens_.take_number();
      tokens_.expect("]");
    }
    return declared;
  }

  void read_global() {
    const Declared declared = read_declaration();
    Global global{declared.name, declared.bytes, {}};
    if (tokens_.accept("=")) {
      tokens_.accept("{");
      do {
        const Bits value = tokens_.take_number();
        global.initial_bytes.append(reinterpret_cast<const char*>(&value), declared.type.bytes());
      } while (tokens_.accept(","));
      tokens_.accept("}");
    }
    tokens_.expect(";");
    scopes_.front()[global.name] = {Operand::kGlobal, module_.globals.size()};
    module_.globals.push_back(global);
  }

  void read_function(bool is_external) {
    function_ = {};
    labels_.clear();
    scopes_.emplace_back();
    if (tokens_.peek() == "(") function_.result = read_parameters().at(0);
    function_.name = tokens_.take();
    function_.parameters = read_parameters();
    function_.is_external = is_external;
    if (is_external) system_call_named(function_.name);
    tokens_.accept(".noreturn");
    if (!tokens_.accept(";")) {
      tokens_.expect("{");
      read_block();
      function_.body.push_back(instruction_named("ret"));
    }
    scopes_.pop_back();
    module_.functions[function_.name] = function_;
  }

  std::vector<Slot> read_parameters() {
    std::vector<Slot> slots;
    tokens_.expect("(");
    while (tokens_.accept(".param")) {
      slots.push_back(read_slot());
      tokens_.accept(",");
    }
    tokens_.expect(")");
    return slots;
  }

  Slot read_slot() {
    const auto [name, type, alignment, bytes] = read_declaration();
    const std::size_t offset = (function_.frame_bytes + alignment - 1) / alignment * alignment;
    function_.frame_bytes = offset + bytes;
    scopes_.back()[name] = {Operand::kInFrame, offset};
    return {offset, bytes};
  }

  // `.b32 %r<3>` declares %r0, %r1 and %r2.
  void read_registers() {
    const std::string name = read_declaration().name;
    const auto declare = [&](const std::string& each) {
      scopes_.back()[each] = {Operand::kRegister, function_.register_count++};
    };
    if (!tokens_.accept("<")) return declare(name);
    for (Bits count = tokens_.take_number(); count-- > 0;) declare(name + std::to_string(count));
    tokens_.expect(">");
  }

  void read_block() {
    const std::size_t depth = scopes_.size();
    scopes_.emplace_back();
    while (scopes_.size() > depth) {
      const std::string word = tokens_.take();
      if (word == "{") {
        scopes_.emplace_back();
      } else if (word == "}") {
        scopes_.pop_back();
      } else if (tokens_.accept(":")) {
        function_.labels[label_named(word).index] = function_.body.size();
      } else {
        read_statement(word);
        tokens_.expect(";");
      }
    }
  }

  void read_statement(const std::string& word) {
    if (word == ".reg") {
      read_registers();
    } else if (word == ".param" || word == ".local") {
      read_slot();
    } else if (word == ".pragma") {
      while (tokens_.peek() != ";") tokens_.take();
    } else if (word == "@") {
      const bool runs_if = !tokens_.accept("!");
      const Operand guard = read_operand();
      read_instruction(tokens_.take());
      function_.body.back().guard = guard;
      function_.body.back().runs_if = runs_if;
    } else {
      read_instruction(word);
    }
  }

  void read_instruction(const std::string& opcode) {
    Instruction instruction = instruction_named(opcode);
    for (bool is_first = true; tokens_.peek() != ";"; is_first = false) {
      if (!is_first) tokens_.expect(",");
      if (const auto called = module_.functions.find(tokens_.peek());
          called != module_.functions.end() && opcode.rfind("call", 0) == 0) {
        tokens_.take();
        instruction.callee = &called->second;
      } else if (tokens_.accept("{") || tokens_.accept("(")) {
        while (!tokens_.accept("}") && !tokens_.accept(")")) {
          instruction.operands.push_back(read_operand());
          tokens_.accept(",");
        }
      } else {
        instruction.operands.push_back(read_operand());
      }
      if (is_first) instruction.first_count = instruction.operands.size();
    }
    function_.body.push_back(instruction);
  }

  Operand read_operand() {
    const bool is_address = tokens_.accept("[");
    const char first = tokens_.peek()[0];
    Operand operand = first == '-' || std::isdigit(first) != 0
                          ? Operand{Operand::kNone, 0, tokens_.take_number()}
                          : operand_named(tokens_.take());
    if (tokens_.accept("+")) operand.offset += tokens_.take_number();
    if (is_address) tokens_.expect("]");
    return operand;
  }

  Operand operand_named(const std::string& name) {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const auto found = scope->find(name); found != scope->end()) return found->second;
    }
    if (name.rfind("$L", 0) != 0) not_known(name);
    return label_named(name);
  }

  Operand label_named(const std::string& name) {
    const Operand label =
        labels_.emplace(name, Operand{Operand::kLabel, labels_.size()}).first->second;
    function_.labels.resize(labels_.size());
    return label;
  }

  Tokens tokens_;
  Module module_;
  Function function_;
  std::vector<Names> scopes_{special_registers()};
  Names labels_;
};

}  // namespace

Module parse(std::string_view text) { return Parser(text).read_module(); }

void not_known(std::string_view what) {
  std::fprintf(stderr, "tests/ptx cannot execute `%s`\n", std::string(what).c_str());
  std::abort();
}

}  // namespace ptx
