#include "frontend/glsl/out_arguments.h"

#include <algorithm>
#include <list>
#include <map>
#include <set>

#include "frontend/glsl/tokens.h"
#include "frontend/spirv/instruction.h"

namespace genslc::frontend {
namespace {

constexpr size_t header_words = 5;

bool names_a_temporary(const std::vector<uint32_t>& words) {
  for (size_t at = header_words; at < words.size();) {
    const Instruction inst(&words[at]);
    if (inst.op() == SpvOpName && inst.string(2) == temporary_name) return true;
    if (inst.op() == SpvOpDecorate || inst.op() == SpvOpTypeVoid) break;
    at += inst.size();
  }
  return false;
}

bool mentions(std::string_view text, std::string_view word) {
  Tokens tokens(text);
  std::string_view token = tokens.next();
  while (!token.empty() && token != word) token = tokens.next();
  return !token.empty();
}

// SPIR-V does not show where one argument ends and the next begins, so this reads the text.
// Returns the functions that are somewhere given an indexed argument and then one with an effect.
std::set<std::string_view> called_with_late_effects(std::string_view text,
                                                    const std::set<std::string_view>& functions) {
  struct Call {
    std::string_view function;
    bool has_index = false, is_past_index = false;
  };
  std::set<std::string_view> found;
  std::vector<Call> open;
  std::string_view previous;
  Tokens tokens(text);
  for (auto token = tokens.next(); !token.empty(); token = tokens.next_on_any_line()) {
    const char before = token.data() == text.data() ? ' ' : token.data()[-1];
    const bool steps = (token == "+" || token == "-") && before == token.front();
    const bool compares = *token.end() == '=' || before == '=' || before == '!' ||
                          ((before == '<' || before == '>') && token.data()[-2] != before);
    const bool calls = token == "(" && functions.contains(previous);
    if (steps || calls || (token == "=" && !compares)) {
      for (const Call& call : open) {
        if (call.is_past_index) found.insert(call.function);
      }
    }
    if (token == "(") open.push_back({previous});
    if (token == "[" && !open.empty()) open.back().has_index = true;
    if (token == "," && !open.empty()) open.back().is_past_index = open.back().has_index;
    if (token == ")" && !open.empty()) open.pop_back();
    previous = token;
  }
  return found;
}

class Mover {
 public:
  Mover(const std::vector<uint32_t>& words, std::string_view source) : words_(words) {
    std::set<std::string_view> functions;
    for (size_t at = header_words; at < words.size(); at += code_.back().size()) {
      const Instruction inst = code_.emplace_back(&words[at]);
      if (inst.op() == SpvOpString) names_[inst[1]] = inst.string(2);
      if (inst.op() != SpvOpName) continue;
      const std::string_view name = inst.string(2);
      names_[inst[1]] = name.substr(0, name.find('('));
      if (name.find('(') != std::string_view::npos) functions.insert(names_[inst[1]]);
    }
    risky_ = called_with_late_effects(source, functions);
  }

  std::vector<uint32_t> run(const std::string& file, Diagnostics& diagnostics) {
    Diagnostic refusal =
        Diagnostic::of(ir::Error::unsupported("an indexed `out` argument that needs a conversion, "
                                              "with branches or side effects among the arguments"),
                       file);
    for (auto at = code_.begin(); at != code_.end(); ++at) {
      if (at->op() == SpvOpLine) {
        if (!names_[(*at)[1]].empty()) refusal.file = names_[(*at)[1]];
        refusal.line = (*at)[2];
      }
      const bool has_outputs = at->op() == SpvOpFunctionCall || at->op() == SpvOpUMulExtended ||
                               at->op() == SpvOpSMulExtended;
      if (has_outputs && !move_indices(at)) diagnostics.push_back(refusal);
    }
    std::vector<uint32_t> words(words_.begin(), words_.begin() + header_words);
    for (const Instruction inst : code_) std::ranges::copy(inst.from(0), std::back_inserter(words));
    return words;
  }

 private:
  using Position = std::list<Instruction>::iterator;

  // After the call come stores of its results. Then, for each temporary: the code for the index,
  // a load of the temporary, and the stores of its converted value.
  bool move_indices(Position call) {
    std::set<Id> results = {call->result()};  // And whatever is made of them.
    std::map<Id, Id> argument_of;  // For a result, or a temporary that is yet to be read.
    std::set<Id> temporaries;
    const bool is_function = call->op() == SpvOpFunctionCall;
    for (const Id argument : call->from(is_function ? 4 : call->size())) {
      if (names_[argument] == "param") results.insert(argument);
    }
    Position index_code = std::next(call);
    for (Position at = index_code; at != code_.end(); ++at) {
      const Instruction inst = *at;
      if (inst.op() == SpvOpStore && results.contains(inst[2])) {
        index_code = std::next(at);
        if (names_[inst[1]] != temporary_name) continue;
        temporaries.insert(inst[1]);
        argument_of[inst[1]] = argument_of[inst[2]];
      } else if (inst.op() == SpvOpLoad && temporaries.erase(inst[3]) != 0) {
        const bool is_last = is_function && argument_of[inst[3]] == (*call)[call->size() - 1];
        if (!can_move(index_code, at, is_last, names_[(*call)[3]])) return false;
        code_.splice(call, code_, index_code, at);
        results.insert(inst.result());
        if (temporaries.empty()) break;
      } else if (derives_from(inst, results)) {
        results.insert(inst.result());
        if (inst.op() == SpvOpLoad) argument_of[inst.result()] = inst[3];
      } else if (temporaries.empty() && !may_copy_back(inst.op())) {
        break;
      }
    }
    return true;
  }

  static bool may_copy_back(SpvOp op) {
    return op == SpvOpLine || op == SpvOpAccessChain || op == SpvOpLoad;
  }

  // Loads, conversions and the taking apart or joining of composites.
  static bool derives_from(Instruction inst, const std::set<Id>& values) {
    switch (const SpvOp op = inst.op()) {
      case SpvOpVectorShuffle: return values.contains(inst[4]);
      case SpvOpSelect:
      case SpvOpCopyLogical:
      case SpvOpLoad: return values.contains(inst[3]);
      default:
        return op >= SpvOpVectorExtractDynamic && op <= SpvOpBitcast && inst.size() > 3 &&
               values.contains(inst[3]);
    }
  }

  bool can_move(Position first, Position end, bool is_last, std::string_view function) const {
    bool has_code = false, has_effect = false;
    for (; first != end; ++first) {
      if (first->op() == SpvOpLabel) return false;
      has_code |= first->op() != SpvOpLine;
      has_effect |= first->op() == SpvOpStore || first->op() == SpvOpFunctionCall;
    }
    return !has_code || is_last || (!has_effect && !risky_.contains(function));
  }

  const std::vector<uint32_t>& words_;
  std::list<Instruction> code_;
  std::map<Id, std::string_view> names_;
  std::set<std::string_view> risky_;
};

}  // namespace

bool evaluate_out_indices_first(std::vector<uint32_t>& words, const std::string& file,
                                const std::function<std::string()>& source,
                                Diagnostics& diagnostics) {
  if (!names_a_temporary(words)) return true;
  const std::string text = source();
  if (mentions(text, temporary_name)) return false;
  words = Mover(words, text).run(file, diagnostics);
  return true;
}

void restore_temporary_name(std::vector<uint32_t>& words) {
  static_assert(temporary_name.size() == temporary_alias.size());
  for (size_t at = header_words; at < words.size(); at += Instruction(&words[at]).size()) {
    const Instruction inst(&words[at]);
    const unsigned name = inst.op() == SpvOpName ? 2 : inst.op() == SpvOpMemberName ? 3 : 0;
    if (name != 0 && inst.string(name) == temporary_alias)
      std::ranges::copy(temporary_name, reinterpret_cast<char*>(&words[at + name]));
  }
}

}  // namespace genslc::frontend
