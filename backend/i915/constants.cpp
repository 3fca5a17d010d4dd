#include "backend/i915/constants.h"

#include <algorithm>

#include "backend/i915/lower/passes.h"
#include "passes/rewriter.h"

namespace genslc::backend::i915 {
namespace {

using namespace ir;
using Group = ConstantLayout::Group;

Group constants_of(const Pack& pack) {
  Group group;
  for (const channels::Lane& lane : pack.lanes) {
    for (const Operand operand : lane) {
      if (operand.is(Operand::Kind::constant) && std::ranges::count(group, operand.index) == 0)
        group.push_back(operand.index);
    }
  }
  return group;
}

Group missing_from(const Group& reg, Group wanted) {
  std::erase_if(wanted, [&](uint32_t constant) { return std::ranges::count(reg, constant) != 0; });
  return wanted;
}

Value as_float(Builder& b, Value value) {
  const Type type = b.type_of(value);
  if (type == Type::f32) return value;
  return b.convert(type.is_bool() ? Op::b2f : type.is_int() ? Op::i2f : Op::f2f, Type::f32, value);
}

}  // namespace

ConstantLayout::ConstantLayout(std::span<const Pack> packs) {
  std::vector<Group> groups;
  for (const Pack& pack : packs) groups.push_back(constants_of(pack));
  std::ranges::sort(groups, {},
                    [](const Group& group) { return std::pair(-std::ssize(group), group); });
  for (const Group& group : groups) {
    if (!group.empty()) add(group);
  }
}

void ConstantLayout::add(const Group& group) {
  Group* best = nullptr;
  Group best_missing = group;
  for (Group& reg : registers_) {
    Group missing = missing_from(reg, group);
    if (reg.size() + missing.size() > 4 || (best && missing.size() >= best_missing.size()))
      continue;
    best = &reg;
    best_missing = std::move(missing);
  }
  if (best == nullptr) best = &registers_.emplace_back();
  best->insert(best->end(), best_missing.begin(), best_missing.end());
}

uint8_t ConstantLayout::register_for(const Pack& pack) const {
  const Group wanted = constants_of(pack);
  const auto has_all = [&](const Group& reg) { return missing_from(reg, wanted).empty(); };
  return std::ranges::find_if(registers_, has_all) - registers_.begin();
}

Shader constant_program(const Shader& fragment, std::span<const Constant> constants,
                        const ConstantLayout& layout) {
  Shader program{{.resources = fragment.interface.resources}};
  program.interface.modes.stage = Stage::vertex;
  Builder b;
  const PerValue<bool> is_uniform = find_uniform_values(fragment.code);
  PerValue<Value> copies(fragment.code.size());
  for (const Inst inst : fragment.code) {
    if (!is_uniform[inst]) continue;
    std::vector<Value> operands;
    for (const Value operand : inst.operands()) operands.push_back(copies[operand]);
    copies[inst] = inst.is_literal() ? b.constant(inst.type(), inst.bits())
                                     : b.emit(inst.op(), inst.type(), operands, inst.immediates());
  }
  for (uint32_t number = 0; const Group& reg : layout.registers()) {
    program.interface.outputs.push_back(
        {"C" + std::to_string(number), Type::f32.vector(reg.size())});
    for (uint32_t channel = 0; channel < reg.size(); ++channel) {
      const auto [value, component, literal] = constants[reg[channel]];
      const Value stored =
          value == Value::none ? b.f32(literal) : as_float(b, b.extract(copies[value], component));
      b.emit(Op::store_output, Type::none, {stored}, {number, channel});
    }
    ++number;
  }
  program.code = b.finish();
  passes::rewrite(program, {}, passes::no_rules,
                  [](passes::Rewriter& live, Inst inst) { return live.copy(inst); });
  return program;
}

}  // namespace genslc::backend::i915
