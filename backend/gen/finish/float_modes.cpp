// Sets cr0 as the shader's float controls ask. It has a denormal bit for each size, but one
// rounding mode for all. So a kernel runs in the mode of singles, and leaves it only for runs of
// instructions that round to another size.

#include <utility>

#include "backend/gen/finish/passes.h"

namespace genslc::backend {
namespace {

namespace bits = gen::control_bits;

ir::Type float_type(gen::Type type) { return {ir::Base::floating, uint8_t(8 * size_of(type))}; }

bool rounds(const gen::Instruction& in) {
  if (!is_arithmetic(in.opcode) || !is_float(in.dst.type)) return false;
  if (in.opcode == Opcode::mov) return in.src[0].type != in.dst.type;
  return in.opcode != Opcode::sel && in.opcode != Opcode::csel && in.opcode != Opcode::cmp;
}

}  // namespace

bool set_float_modes(Program& program, const Attempt&) {
  const ir::FloatControls& floats = program.floats;
  if ((floats.keeps_denormals | floats.rounds_to_zero) == 0) return false;
  Insertions insertions;
  const auto change = [&](uint32_t position, Opcode opcode, uint32_t mask) {
    const gen::Operand control = gen::arf(gen::Arf::control, gen::Type::ud);
    gen::Instruction write =
        gen::alu(opcode, 1, control.strided(1), control, gen::imm_ud(mask)).unmasked();
    write.switch_thread = !program.has(isa::Feature::software_scoreboard);
    insertions.before(position, beside(program.code[position], write));
    if (!write.switch_thread)
      insertions.before(position, beside(program.code[position], gen::sync_on({})));
  };
  const auto bits_if = [](uint8_t sizes, ir::Type type, uint32_t mask) {
    return includes(sizes, type) ? mask : 0;
  };
  const uint32_t usual = bits_if(floats.rounds_to_zero, ir::Type::f32, bits::rounding);
  const uint32_t first = usual |
                         bits_if(floats.keeps_denormals, ir::Type::f16, bits::half_denormals) |
                         bits_if(floats.keeps_denormals, ir::Type::f32, bits::single_denormals) |
                         bits_if(floats.keeps_denormals, ir::Type::f64, bits::double_denormals);
  if (first != 0) change(0, Opcode::or_, first);
  uint32_t current = usual;
  for (uint32_t position = 0; position < program.code.size(); ++position) {
    const Instr& instr = program.code[position];
    uint32_t wanted = instr.is_control_flow() ? usual : current;
    if (rounds(instr.hw))
      wanted = bits_if(floats.rounds_to_zero, float_type(instr.hw.dst.type), bits::rounding);
    if (std::exchange(current, wanted) == wanted) continue;
    wanted != 0 ? change(position, Opcode::or_, bits::rounding)
                : change(position, Opcode::and_, ~bits::rounding);
  }
  return insertions.apply(program.code);
}

}  // namespace genslc::backend
