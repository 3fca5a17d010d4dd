#include "backend/gen/tests/evaluate.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

namespace genslc::backend {
namespace {

constexpr unsigned most_steps = 1'000'000;

uint32_t mixed(uint32_t state, uint32_t more) {
  const uint32_t product = (state ^ more) * 0x9E3779B1 + 1;
  return product ^ product >> 15;
}

class Evaluator {
 public:
  explicit Evaluator(const Program& program)
      : program_(program),
        file_(program.file()),
        starts_(program.regs.size()),
        mrf_start_(file_.count * file_.bytes),
        enabled_(~0U >> (32 - program.simd)) {
    // One array holds the register file, the message registers and each unassigned register.
    unsigned end = mrf_start_ + file_.message_registers * file_.bytes;
    for (uint32_t index = 0; index < starts_.size(); ++index) {
      const RegInfo& info = program.regs[Reg{index}];
      starts_[Reg{index}] = program.is_assigned ? info.location
                            : info.is_fixed()   ? info.fixed * file_.bytes
                                                : std::exchange(end, end + info.bytes);
    }
    for (uint32_t dword = 0; dword < end / 4; ++dword) dwords_.push_back(mixed(dword, 7));
  }

  std::vector<uint32_t> run() {
    for (unsigned steps = 0; here_ < program_.code.size(); ++here_) {
      if (++steps == most_steps) throw std::runtime_error("the program does not end");
      const Instr& instr = program_.code[here_];
      if (instr.is_control_flow())
        branch(instr);
      else if (enabled_ != 0 && instr.has_code())  // A thread skips code that has no lanes.
        instr.is_send() ? send(instr) : compute(instr);
    }
    return std::move(stores_);
  }

 private:
  struct Scope {
    bool is_loop;
    size_t start;
    uint32_t waiting;    // The lanes that resume at its end.
    uint32_t otherwise;  // The lanes of its second arm.
  };

  uint32_t passing(const gen::Instruction& in) const {
    return in.predicate == gen::Predicate::none ? ~0U : flag_;
  }
  bool runs(const gen::Instruction& in, unsigned lane) const {
    return (((in.no_mask ? ~0U : enabled_) & passing(in)) >> (in.channel_offset + lane) & 1) != 0;
  }

  void branch(const Instr& instr) {
    const uint32_t taken = enabled_ & passing(instr.hw);
    switch (instr.hw.opcode) {
      case Opcode::if_:
        scopes_.push_back({false, here_, 0, enabled_ & ~taken});
        enabled_ = taken;
        return;
      case Opcode::else_:
        scopes_.back().waiting =
            std::exchange(enabled_, std::exchange(scopes_.back().otherwise, 0));
        return;
      case Opcode::break_:
        std::ranges::find(scopes_.rbegin(), scopes_.rend(), true, &Scope::is_loop)->waiting |=
            taken;
        enabled_ &= ~taken;
        return;
      case Opcode::while_:
        if (enabled_ != 0) return static_cast<void>(here_ = scopes_.back().start);
        [[fallthrough]];
      case Opcode::endif:
        enabled_ |= scopes_.back().waiting | scopes_.back().otherwise;
        return scopes_.pop_back();
      default: scopes_.push_back({true, here_, 0, 0});
    }
  }

  unsigned first_dword(const Operand& operand) const {
    const unsigned start = operand.reg != Reg::none ? starts_[operand.reg]
                           : operand.hw.is_mrf()    ? mrf_start_
                                                    : 0;
    return (start + operand.hw.byte_offset()) / 4;
  }

  uint32_t read(const Operand& source, unsigned lane) const {
    if (source.is_immediate()) return source.hw.value;
    return source.is_null() ? 0
                            : dwords_.at(first_dword(source) + source.hw.region.element_of(lane));
  }

  // Lane by lane, so a result that overlaps a later lane's source is noticed.
  void compute(const Instr& instr) {
    const gen::Instruction& in = instr.hw;
    const Operand dst{in.dst, instr.def_count != 0 ? program_.defs(instr)[0] : Reg::none};
    for (unsigned lane = 0; lane < in.exec_size; ++lane) {
      if (!runs(in, lane)) continue;
      const uint32_t a = read(program_.source(instr, 0), lane);
      const uint32_t b = read(program_.source(instr, 1), lane);
      const uint32_t result = in.opcode == Opcode::add    ? a + b
                              : in.opcode == Opcode::mul  ? a * (b | 1)
                              : in.opcode == Opcode::xor_ ? a ^ b
                              : in.opcode == Opcode::and_ ? a & b
                                                          : a;
      if (!dst.is_null()) dwords_.at(first_dword(dst) + lane) = result;
      const uint32_t bit = 1U << (in.channel_offset + lane);
      if (writes_flag(in)) flag_ = result != 0 ? flag_ | bit : flag_ & ~bit;
    }
  }

  // The indices of the dwords of consecutive registers.
  void append_run(std::vector<unsigned>& indices, const Operand& first, unsigned registers) const {
    for (unsigned i = 0; i < registers * file_.bytes / 4; ++i)
      indices.push_back(first_dword(first) + i);
  }

  // Once registers are assigned, a send knows only where each run starts, as the hardware does.
  void append_regs(std::vector<unsigned>& indices, std::span<const Reg> regs) const {
    if (program_.is_assigned && !regs.empty())
      return append_run(indices, whole(regs[0]), program_.registers_in(regs));
    for (Reg reg : regs) append_run(indices, whole(reg), program_.registers_in(reg));
  }

  std::vector<unsigned> payload_of(const Instr& send) const {
    const gen::Instruction& in = send.hw;
    std::vector<unsigned> indices;
    if (send.mrf_length != 0) {
      append_run(indices, in.src[0], send.mrf_length);
    } else if (send.payload_count() == 0) {
      append_run(indices, in.src[0], in.message.first_length());
      append_run(indices, in.src[1], in.message.second_length);
    } else {
      append_regs(indices, program_.payload(send).first(send.split_after));
      append_regs(indices, program_.payload(send).subspan(send.split_after));
    }
    return indices;
  }

  void send(const Instr& instr) {
    const gen::Instruction& in = instr.hw;
    const std::vector<unsigned> payload = payload_of(instr);
    std::vector<unsigned> results;
    append_regs(results, program_.defs(instr));
    if (in.dst.is_grf()) append_run(results, in.dst, in.message.response_length());
    const auto* access = program_.access_of<MemoryAccess>(instr);
    if (access != nullptr && access->space == AddressSpace::spill)
      return move_spill(in, *access, std::span(payload).subspan(file_.bytes / 4), results);
    for (unsigned lane = 0; lane < in.exec_size; ++lane) {
      if (!runs(in, lane)) continue;
      uint32_t hash = 0;
      for (size_t i = lane; i < payload.size(); i += in.exec_size) {
        hash = mixed(hash, dwords_.at(payload[i]));
        if (access != nullptr) stores_.push_back(dwords_.at(payload[i]));
      }
      for (size_t i = lane; i < results.size(); i += in.exec_size)
        dwords_.at(results[i]) = mixed(hash, i);
    }
  }

  void move_spill(const gen::Instruction& in, const MemoryAccess& access,
                  std::span<const unsigned> data, std::span<const unsigned> results) {
    const bool is_store = access.operation == MemoryAccess::Operation::store;
    for (unsigned i = 0; i < (is_store ? data : results).size(); ++i) {
      if (!runs(in, i % in.exec_size)) continue;
      if (access.offset + 4 * i >= program_.scratch_bytes)
        throw std::runtime_error("a spill slot is outside the scratch memory");
      uint32_t& slot = scratch_[access.offset / 4 + i];
      is_store ? slot = dwords_.at(data[i]) : dwords_.at(results[i]) = slot;
    }
  }

  const Program& program_;
  const isa::RegisterFile& file_;
  PerReg<unsigned> starts_;  // In bytes.
  unsigned mrf_start_;
  std::vector<uint32_t> dwords_;
  std::map<uint32_t, uint32_t> scratch_;
  uint32_t enabled_;
  uint32_t flag_ = 0;
  std::vector<Scope> scopes_;
  size_t here_ = 0;
  std::vector<uint32_t> stores_;
};

}  // namespace

std::vector<uint32_t> stores_of(const Program& program) { return Evaluator(program).run(); }

}  // namespace genslc::backend
