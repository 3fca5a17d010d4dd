#include "passes/tests/claim.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "ir/tests/scalar_environment.h"
#include "ir/validate.h"
#include "passes/algebraic/instantiate.h"
#include "passes/tests/harness.h"

namespace genslc::passes {
namespace {

std::span<const Node> nodes_of(const Pattern& pattern) {
  return std::span(pattern.nodes).first(pattern.root().size);
}

bool is_whole_vector_rule(const Rule& rule) {
  return std::ranges::any_of(nodes_of(rule.from),
                             [](const Node& node) { return has(node.op, vector_algebra); });
}

// The types that a variable could have, going by its place under each operation that mentions it.
std::vector<Type> candidates(const Rule& rule, unsigned variable, Type floating, Type integer) {
  std::vector<Type> types = {Type::boolean, floating, integer};
  if (integer != Type::i32) types.push_back(Type::i32);
  if (is_whole_vector_rule(rule)) types = {floating.vector(3), floating.vector(3).matrix(3)};
  bool is_mentioned = false;
  for (const Node& parent : nodes_of(rule.from)) {
    if (parent.kind != Node::Kind::operation) continue;
    const Node* child = &parent + 1;
    for (const char letter : info(parent.op).signature.substr(2)) {
      const Node& node = *std::exchange(child, child + child->size);
      if (node.kind != Node::Kind::variable || node.variable != variable) continue;
      is_mentioned = true;
      const bool is_count =
          letter == 'i' && has(parent.op, manipulates_bits) && info(parent.op).signature[2] == 'I';
      const auto needs = [&](uint16_t requirement) {
        return (node.requirements & requirement) != 0;
      };
      std::erase_if(types, [&](Type type) {
        return (std::tolower(letter) == 'f' && !type.is_float()) ||
               (letter == 'b' && !type.is_bool()) ||
               (std::tolower(letter) == 'i' && type != (is_count ? Type::i32 : integer)) ||
               (letter == 'T' && type.is_int() && type != integer) ||
               (letter == 'T' && type.is_float() && parent.op != Op::select) ||
               (needs(is_32_bit) && type.bits != 32) || (needs(is_boolean) && !type.is_bool()) ||
               (needs(is_vector) && type.is_matrix()) || (needs(is_matrix) && !type.is_matrix());
      });
    }
  }
  return is_mentioned ? types : std::vector{Type::none};
}

class ClaimBuilder {
 public:
  ClaimBuilder(const Rule& rule, std::span<const Type> types, Type floating, Type integer,
               Type result)
      : rule_(rule), substitution_{{}, result, floating, integer} {
    for (size_t i = 0; i < types.size(); ++i) {
      if (!types[i].is_none()) substitution_.variables[i] = new_variable(types[i]);
    }
  }

  // Returns nothing if the left-hand side is not well typed. If it is, the right-hand side must be
  // too.
  std::optional<Shader> build() {
    const Value from = instantiate(b_, rule_.from, substitution_);
    if (b_.type_of(from) != substitution_.result || !is_valid()) return std::nullopt;
    const Value to = instantiate(b_, rule_.to, substitution_);
    if (b_.type_of(to) != substitution_.result) throw Error::internal("the rule changes the type");
    store(precondition());
    for (unsigned i = 0; i < substitution_.result.components(); ++i) {
      for (Value side : {from, to})
        store(b_.extract(b_.column(side, i / substitution_.result.rows),
                         i % substitution_.result.rows));
    }
    shader_.code = b_.finish();
    validate(shader_);
    scalarise(shader_, {.optimise = false});
    return shader_;
  }

 private:
  bool is_valid() {
    shader_.code = b_.code();
    try {
      validate(shader_);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  Value new_variable(Type type) {
    std::vector<Value> columns;
    for (unsigned c = 0; c < type.columns; ++c) {
      std::vector<Value> rows;
      for (unsigned r = 0; r < type.rows; ++r) {
        rows.push_back(b_.emit(Op::load_input, type.scalar(), {},
                               {static_cast<uint32_t>(shader_.interface.inputs.size())}));
        shader_.interface.inputs.push_back({"", type.scalar()});
      }
      columns.push_back(b_.vec(rows));
    }
    return b_.matrix(columns);
  }

  void store(Value value) {
    b_.emit(Op::store_output, Type::none, {value},
            {static_cast<uint32_t>(shader_.interface.outputs.size())});
    shader_.interface.outputs.push_back({"", b_.type_of(value)});
  }

  Value precondition() {
    Value holds = rule_.guard.root().kind == Node::Kind::literal
                      ? b_.boolean(true)
                      : instantiate(b_, rule_.guard, substitution_);
    for (const Node& node : nodes_of(rule_.from)) {
      if (node.kind != Node::Kind::variable) continue;
      const Value x = substitution_.variables[node.variable];
      const Type type = b_.type_of(x);
      const auto require = [&](uint16_t requirement, auto&& condition) {
        if ((node.requirements & requirement) != 0) holds = b_.iand(holds, condition());
      };
      require(not_negative, [&] {
        return b_.inot(b_.alu(type.is_int() ? Op::ilt : Op::flt, {x, b_.constant(type, 0)}));
      });
      require(not_above_one, [&] { return b_.inot(b_.flt(b_.real(type, 1), x)); });
      require(is_word, [&] { return b_.ult(x, b_.i32(65536)); });
      require(not_nan, [&] { return b_.alu(Op::feq, {x, x}); });
      require(is_integral, [&] { return b_.inot(b_.flt(b_.alu(Op::ffloor, {x}), x)); });
    }
    return holds;
  }

  const Rule& rule_;
  Substitution substitution_;
  Shader shader_;
  Builder b_;
};

// Notices a NaN or an infinity in any intermediate value, so that the run can be ignored.
class FiniteWatch : public ScalarEnvironment {
 public:
  using ScalarEnvironment::ScalarEnvironment;
  uint64_t rounded(unsigned invocation, Inst inst, uint64_t bits) override {
    if (!std::isfinite(to_double(bits, inst.type()))) special.insert(invocation);
    return bits;
  }
  std::set<unsigned> special;
};

bool agree(uint64_t left, uint64_t right, Type type, Exactness exactness) {
  if (!type.is_float()) return left == right;
  const double x = to_double(left, type);
  const double y = to_double(right, type);
  if (exactness == exact) return left == right || (std::isnan(x) && std::isnan(y));
  return exactness == if_finite ? x == y : std::abs(x - y) <= 1e-9 * std::max(1.0, std::abs(x));
}

}  // namespace

std::vector<Claim> claims_of(const Rule& rule) {
  std::vector<Claim> claims;
  std::set<std::string> seen;
  for (auto [floating, integer] :
       {std::pair(Type::f32, Type::i32), std::pair(Type::f16, Type::i16),
        std::pair(Type::f64, Type::i64), std::pair(Type::f32, Type::i8)}) {
    if (rule.exactness == over_reals) floating = Type::f64;
    std::array<std::vector<Type>, Pattern::max_variables> choices;
    size_t combinations = 1;
    for (unsigned v = 0; v < choices.size(); ++v)
      combinations *= (choices[v] = candidates(rule, v, floating, integer)).size();
    for (size_t combination = 0; combination < combinations; ++combination) {
      std::array<Type, Pattern::max_variables> types;
      std::string names;
      for (size_t v = 0, rest = combination; v < types.size(); rest /= choices[v++].size()) {
        types[v] = choices[v][rest % choices[v].size()];
        if (!types[v].is_none()) names += to_string(types[v]) + " ";
      }
      for (Type result :
           {Type::boolean, floating, integer, floating.vector(3), floating.vector(3).matrix(3)}) {
        if (!result.is_scalar() && !is_whole_vector_rule(rule)) continue;
        const std::string description = names + "-> " + to_string(result);
        if (seen.contains(description)) continue;
        if (std::optional<Shader> shader =
                ClaimBuilder(rule, types, floating, integer, result).build()) {
          claims.push_back({std::move(*shader), rule.exactness, description});
          seen.insert(description);
        }
      }
    }
  }
  return claims;
}

Verdict try_samples(const Claim& claim) {
  const Interface& interface = claim.shader.interface;
  std::mt19937_64 random(4);
  std::vector<std::vector<uint64_t>> inputs(4000);
  for (auto& invocation : inputs) {
    for (const Varying& input : interface.inputs) {
      uint64_t bits = interesting_bits(input.type, random);
      // Two ways to round the same real number agree closely only for inputs of moderate size.
      const auto is_unfit = [&] {
        const double size = std::abs(to_double(bits, input.type));
        return claim.exactness == over_reals ? !(size == 0 || (size > 1e-3 && size < 8))
                                             : !std::isfinite(size);
      };
      while (input.type.is_float() && claim.exactness != exact && is_unfit())
        bits = interesting_bits(input.type, random);
      invocation.push_back(bits);
    }
  }
  FiniteWatch environment(inputs);
  interpret(claim.shader, inputs.size(), environment);

  Verdict verdict = Verdict::unknown;
  for (unsigned i = 0; i < inputs.size(); ++i) {
    if (environment.outputs[{i, 0}] == 0 ||
        (claim.exactness != exact && environment.special.contains(i)))
      continue;
    for (uint32_t left = 1; left < interface.outputs.size(); left += 2) {
      if (!agree(environment.outputs[{i, left}], environment.outputs[{i, left + 1}],
                 interface.outputs[left].type, claim.exactness)) {
        return Verdict::fails;
      }
    }
    verdict = Verdict::holds;
  }
  return verdict;
}

}  // namespace genslc::passes
