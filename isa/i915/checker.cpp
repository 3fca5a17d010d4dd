#include "isa/i915/checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <set>
#include <span>

#include "isa/i915/disassembler.h"

namespace genslc::i915 {
namespace {

// Indexed by File. The inputs are T0 to T7, two colours and fog.
constexpr unsigned file_sizes[] = {
    limits.temporaries, 11, limits.constants, limits.samplers, 1, 1, unpreserved_registers};

std::span<const Source> sources_of(const Instruction& instruction) {
  return std::span(instruction.sources).first(info(instruction.opcode).source_count);
}

bool writes(const Instruction& instruction) { return info(instruction.opcode).writes_destination; }

bool is_output(Register reg) { return reg.file == File::color || reg.file == File::depth; }

class Checker {
 public:
  std::vector<std::string> run(const Program& program, PhaseRule rule) {
    const std::vector<unsigned> phases = phases_of(program, rule);
    for (size_t i = 0; i < program.size(); ++i) {
      current_ = &program[i];
      if (i > 0 && phases[i] != phases[i - 1])
        std::erase_if(defined_, [](auto entry) { return entry.first.file == File::unpreserved; });
      check_instruction();
    }
    const Usage usage = measure(program, rule);
    if (usage.instructions() == 0) faults_.emplace_back("the program is empty");
    if (!usage.fits()) faults_.push_back("over a limit: " + to_string(usage));
    return std::move(faults_);
  }

 private:
  void require(bool holds, std::string_view fault) {
    if (!holds) faults_.push_back(fmt::format("{}: {}", to_string(*current_), fault));
  }

  void require_exists(Register reg) {
    require(reg.number < file_sizes[static_cast<size_t>(reg.file)], "no such register");
  }

  void check_instruction() {
    const Register destination = current_->destination;
    require_exists(destination);
    for (const Source& source : sources_of(*current_)) require_exists(source.reg);
    if (current_->opcode == Opcode::dcl) return check_declaration();
    is_past_declarations_ = true;
    is_alu(current_->opcode) ? check_alu() : check_texture();
    if (!writes(*current_)) return;
    require(destination.file == File::temporary || destination.file >= File::color,
            "the destination cannot be written");
    require(current_->mask != 0, "the write mask is empty");
    defined_[destination] |= current_->mask;
  }

  void check_declaration() {
    const Register reg = current_->destination;
    const uint8_t mask = current_->mask;
    require(!is_past_declarations_, "a declaration follows an instruction");
    require(reg.file == File::input || reg.file == File::sampler, "only T and S are declared");
    require(mask == 0x1 || mask == 0x3 || mask == 0x7 || mask == 0x8 || mask == 0xF,
            "the mask must be x, xy, xyz, w or xyzw");
    require(defined_.emplace(reg, mask).second, "it is declared twice");
  }

  void check_alu() {
    std::set<Register> constants;
    for (unsigned i = 0; const Source& source : sources_of(*current_)) {
      const uint8_t needed = channels_read(*current_, i++);
      require(source.reg.file != File::sampler, "a sampler is not a value");
      if (source.reg.file == File::constant) {
        constants.insert(source.reg);
      } else {
        require((needed & ~defined_channels(source.reg)) == 0,
                "it reads a channel that is undeclared, unwritten or lost with its phase");
      }
    }
    require(constants.size() <= 1, "it reads two constant registers");
    const Source& first = current_->sources[0];
    const bool is_replicated = std::ranges::count(first.selects, first.selects[0]) == 4 &&
                               (first.negated == 0 || first.negated == all_channels);
    require(!is_scalar(current_->opcode) || is_replicated, "the source must be one channel");
  }

  void check_texture() {
    const Register coordinate = current_->sources[0].reg;
    require(coordinate.file <= File::input || is_output(coordinate),
            "a coordinate must be in R, T, oC or oD");
    const bool kills = current_->opcode == Opcode::texkill;
    const uint8_t needed = kills ? all_channels : current_->opcode == Opcode::texld ? 0x1 : 0x9;
    require((needed & ~defined_channels(coordinate)) == 0, "the coordinate is not all there");
    require(kills || defined_.contains({File::sampler, current_->sampler}),
            "the sampler is not declared");
  }

  uint8_t defined_channels(Register reg) const {
    const auto found = defined_.find(reg);
    return found == defined_.end() ? 0 : found->second;
  }

  const Instruction* current_ = nullptr;
  bool is_past_declarations_ = false;
  std::map<Register, uint8_t> defined_;
  std::vector<std::string> faults_;
};

}  // namespace

bool Usage::fits() const {
  return std::ranges::all_of(usage_fields, [&](const UsageField& field) {
    return this->*field.count <= limits.*field.count;
  });
}

std::string to_string(const Usage& usage) {
  std::string text;
  for (const auto& [key, label, count] : usage_fields) {
    text += fmt::format("{}{}/{} {}{}", text.empty() ? "" : ", ", usage.*count, limits.*count,
                        label, usage.*count > limits.*count ? " (over)" : "");
  }
  return text;
}

std::vector<unsigned> phases_of(const Program& program, PhaseRule rule) {
  using Temporaries = std::bitset<256>;
  const auto bit = [](Register reg) {
    return Temporaries(reg.file == File::temporary ? 1 : 0) << reg.number;
  };
  std::vector<unsigned> phases;
  unsigned phase = 1;
  Temporaries written;
  Temporaries read;
  for (const Instruction& instruction : program) {
    const Temporaries result = writes(instruction) ? bit(instruction.destination) : 0;
    const bool overwrites = rule == PhaseRule::cautious && (result & (written | read)) != 0;
    if (is_texture(instruction.opcode) && (is_output(instruction.destination) || overwrites ||
                                           (bit(instruction.sources[0].reg) & written) != 0)) {
      ++phase;
      written = read = 0;
    }
    written |= result;
    for (const Source& source : sources_of(instruction)) read |= bit(source.reg);
    phases.push_back(phase);
  }
  return phases;
}

Usage measure(const Program& program, PhaseRule rule) {
  Usage usage{.phases = program.empty() ? 0 : phases_of(program, rule).back()};
  std::set<Register> used;
  for (const Instruction& instruction : program) {
    usage.alu += is_alu(instruction.opcode) ? 1 : 0;
    usage.texture += is_texture(instruction.opcode) ? 1 : 0;
    used.insert(instruction.destination);
    for (const Source& source : sources_of(instruction)) {
      if (source.reg.file == File::constant) used.insert(source.reg);
    }
  }
  for (const Register reg : used) {
    usage.temporaries += reg.file == File::temporary ? 1 : 0;
    usage.constants += reg.file == File::constant ? 1 : 0;
    usage.inputs += reg.file == File::input && reg.number < limits.inputs ? 1 : 0;
    usage.samplers += reg.file == File::sampler ? 1 : 0;
  }
  return usage;
}

std::vector<std::string> check(const Program& program, PhaseRule rule) {
  return Checker().run(program, rule);
}

}  // namespace genslc::i915
