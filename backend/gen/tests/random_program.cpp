#include "backend/gen/tests/random_program.h"

#include <algorithm>
#include <random>

namespace genslc::backend {
namespace {

using gen::Type;

constexpr unsigned deepest_nesting = 3;

class Generator {
 public:
  Generator(const isa::Target& target, unsigned simd, unsigned live_values, uint32_t seed)
      : program_(target, simd), live_values_(live_values), random_(seed) {}

  Program run() {
    const uint16_t bytes = program_.file().bytes;
    program_.thread_header = program_.add_reg({.bytes = bytes, .fixed = 0});
    values_.push_back(whole(program_.add_reg({.bytes = bytes, .fixed = 1})).element(3));
    for (uint16_t first = 2; first < 8; first += 2)
      values_.push_back(whole(program_.add_reg({uint16_t(4 * program_.simd), false, 0, first})));
    while (values_.size() < live_values_) add_statement(0);
    // Each value is needed once more, in no particular order.
    std::ranges::shuffle(values_, random_);
    Operand sum = in_lanes(values_[0]);
    for (const Operand& value : values_) sum = compute(Opcode::add, per_lane(), {sum, value});
    add_store(sum).hw.end_of_thread = true;
    return std::move(program_);
  }

 private:
  unsigned below(size_t bound) { return random_() % bound; }
  Operand any_value() { return values_[below(values_.size())]; }
  Operand any_immediate() { return gen::imm_ud(below(1000)); }
  Operand per_lane() { return whole(program_.add_reg({uint16_t(4 * program_.simd), true})); }
  Operand scalar() { return whole(program_.add_reg({RegInfo::scalar_bytes})).element(0); }
  Operand like(const Operand& other) { return other.is_scalar() ? scalar() : per_lane(); }

  Instr& add(Opcode opcode, const Operand& dst, std::initializer_list<Operand> sources) {
    const bool is_uniform = dst.reg != Reg::none && dst.is_scalar();
    return program_.code.emplace_back(program_.make_alu(
        {is_uniform ? unmasked(opcode, 1) : masked(opcode, program_.simd)}, dst, sources));
  }
  Operand compute(Opcode opcode, const Operand& dst, std::initializer_list<Operand> sources) {
    add(opcode, dst, sources);
    return dst;
  }
  Operand in_lanes(const Operand& value) {
    return value.is_scalar() ? compute(Opcode::mov, per_lane(), {value}) : value;
  }
  void copy(const Operand& to, const Operand& from) {
    const bool are_alike = from.reg != Reg::none && !program_.regs[from.reg].is_fixed() &&
                           to.is_scalar() == from.is_scalar();
    add(Opcode::mov, to, {from}).role = are_alike ? Role::phi_copy : Role::ordinary;
  }

  Instr& add_branch(Opcode opcode, Role role = Role::ordinary) {
    return program_.code.emplace_back(
        Instr{.hw = gen::branch(opcode, program_.simd), .role = role, .divergent = true});
  }
  // Branches in the lanes where the value has any of these bits.
  void add_branch_on(Opcode opcode, const Operand& value, uint32_t bits) {
    add(Opcode::and_, gen::null().strided(1), {value, gen::imm_ud(bits)}).hw.condition =
        gen::Condition::ne;
    add_branch(opcode).hw.predicate = gen::Predicate::normal;
  }

  Instr& add_send(const Access& access, std::span<const Reg> results,
                  std::span<const Reg> payload) {
    const Instr send{.hw = masked(Opcode::send, program_.simd),
                     .access = program_.add_access(access)};
    return program_.code.emplace_back(program_.make(send, results, payload));
  }

  Instr& add_store(const Operand& value) {
    const std::array payload = {in_lanes(any_value()).reg, in_lanes(value).reg};
    Instr& send = add_send(MemoryAccess{MemoryAccess::Operation::store}, {}, payload);
    send.order = MemoryOrder::writes;
    return send;
  }

  void add_lookup() {
    std::vector<Reg> payload(1 + below(4)), results(1 + below(4));
    for (Reg& reg : payload) reg = in_lanes(any_value()).reg;
    for (Reg& reg : results) reg = values_.emplace_back(per_lane()).reg;
    add_send(SamplerAccess{}, results, payload);
  }

  void add_arithmetic() {
    const Opcode opcode = std::array{Opcode::add, Opcode::xor_, Opcode::mul}[below(3)];
    const Operand a = any_value(), b = below(3) == 0 ? any_immediate() : any_value();
    const bool is_uniform = a.is_scalar() && b.is_scalar();
    values_.push_back(compute(opcode, is_uniform ? scalar() : per_lane(), {a, b}));
  }

  // Writes only some lanes of a value that is there already.
  void add_predicated_write() {
    const Operand result = compute(Opcode::mov, per_lane(), {any_value()});
    add(Opcode::and_, gen::null().strided(1), {any_value(), gen::imm_ud(4)}).hw.condition =
        gen::Condition::ne;
    add_some_arithmetic();
    Instr& write = add(Opcode::mov, result, {any_value()});
    write.hw.predicate = gen::Predicate::normal;
    write.partial = true;
    values_.push_back(result);
  }

  void add_some_arithmetic() {
    for (unsigned i = below(3); i > 0; --i) add_arithmetic();
  }

  void add_statement(unsigned depth) {
    const unsigned kind = below(depth < deepest_nesting ? 16 : 13);
    if (kind < 7) return add_arithmetic();
    if (kind < 8)
      return values_.push_back(compute(Opcode::mov, like(any_value()), {any_immediate()}));
    if (kind < 9) return add_predicated_write();
    if (kind < 11) return add_lookup();
    if (kind < 13) return static_cast<void>(add_store(any_value()));
    kind < 15 ? add_if(depth + 1) : add_loop(depth + 1);
  }

  void add_statements(unsigned depth) {
    for (unsigned i = below(6); i > 0; --i) add_statement(depth);
  }

  std::vector<Operand> new_results() {
    std::vector<Operand> results(1 + below(3));
    for (Operand& result : results) result = per_lane();
    return results;
  }

  void add_if(unsigned depth) {
    const std::vector<Operand> results = new_results();
    const size_t outer = values_.size();
    add_branch_on(Opcode::if_, any_value(), 1 << below(4));
    for (const Opcode end : {Opcode::else_, Opcode::endif}) {
      add_statements(depth);
      for (const Operand& result : results) copy(result, any_value());
      values_.resize(outer);
      add_branch(end);
    }
    values_.insert(values_.end(), results.begin(), results.end());
  }

  // Lanes leave on different trips, and all have left after the third.
  void add_loop(unsigned depth) {
    const std::vector<Operand> results = new_results();
    const size_t outer = values_.size();
    const Operand trip = compute(Opcode::mov, scalar(), {gen::imm_ud(0)});
    std::vector<Operand> params = new_results();
    for (const Operand& param : params) copy(param, any_value());
    values_.insert(values_.end(), params.begin(), params.end());
    add_branch(Opcode::nop, Role::loop_begin);
    for (const bool is_counted : {false, true}) {
      add_statements(depth);
      for (const Operand& result : results) copy(result, any_value());
      add_branch_on(Opcode::break_, is_counted ? trip : any_value(), is_counted ? 2 : 8);
    }
    std::vector<Operand> next;
    for (size_t i = 0; i < params.size(); ++i) copy(next.emplace_back(per_lane()), any_value());
    for (size_t i = 0; i < params.size(); ++i) copy(params[i], next[i]);
    copy(trip, compute(Opcode::add, scalar(), {trip, gen::imm_ud(1)}));
    add_branch(Opcode::while_);
    values_.resize(outer);
    values_.insert(values_.end(), results.begin(), results.end());
  }

  Program program_;
  unsigned live_values_;
  std::mt19937 random_;
  std::vector<Operand> values_;  // Those whose definitions dominate the end of the code.
};

}  // namespace

Program random_program(const isa::Target& target, unsigned simd, unsigned live_values,
                       uint32_t seed) {
  return Generator(target, simd, live_values, seed).run();
}

}  // namespace genslc::backend
