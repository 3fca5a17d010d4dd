#include "tools/genslc-run/script/uniform_locations.h"

#include <fmt/core.h>

#include <cstring>

#include "frontend/spirv/instruction.h"

namespace genslc::tools {
namespace {

using frontend::Instruction;

constexpr size_t header_words = 5;
constexpr uint32_t last_location = 0xFFFF;

class Namer {
 public:
  explicit Namer(UniformLocations& locations) : locations_(locations) {}

  void run(std::vector<uint32_t>& module) {
    size_t first_decoration = 0;
    for (size_t at = header_words; at < module.size(); at += Instruction(&module[at]).size()) {
      const Instruction inst(&module[at]);
      if (inst.op() == SpvOpFunction) break;
      if (inst.op() == SpvOpDecorate && first_decoration == 0) first_decoration = at;
      read(inst);
    }
    module.insert(module.begin() + first_decoration, added_.begin(), added_.end());
  }

 private:
  void read(Instruction inst) {
    switch (inst.op()) {
      case SpvOpName: names_[{inst[1]}] = inst.string(2); break;
      case SpvOpMemberName: names_[{inst[1], inst[2]}] = inst.string(3); break;
      case SpvOpDecorate:
        if (inst[2] == SpvDecorationLocation) first_locations_[inst[1]] = inst[3];
        break;
      case SpvOpTypeArray:
      case SpvOpTypeStruct:
      case SpvOpTypePointer: types_.emplace(inst[1], inst); break;
      case SpvOpConstant:
      case SpvOpSpecConstant: constants_[inst[2]] = inst[3]; break;
      case SpvOpVariable:
        if (inst[3] != SpvStorageClassUniformConstant || !first_locations_.contains(inst[2])) break;
        next_location_ = first_locations_[inst[2]];
        locate(types_.at(inst[1])[3],
               name_of(SpvOpName, {inst[2]}, fmt::format("location{}", next_location_)));
        break;
      default: break;
    }
  }

  std::string name_of(SpvOp naming, const std::vector<uint32_t>& target,
                      const std::string& fallback) {
    std::string& name = names_[target];
    if (!name.empty()) return name;
    std::vector<uint32_t> text(fallback.size() / 4 + 1);
    std::memcpy(text.data(), fallback.data(), fallback.size());
    added_.push_back((1 + target.size() + text.size()) << SpvWordCountShift | naming);
    added_.insert(added_.end(), target.begin(), target.end());
    added_.insert(added_.end(), text.begin(), text.end());
    return name = fallback;
  }

  // Each scalar, vector, matrix and sampler takes one location.
  void locate(uint32_t type_id, const std::string& name) {
    const auto found = types_.find(type_id);
    if (found == types_.end()) {
      locations_[next_location_++] = name;
    } else if (const Instruction type = found->second; type.op() == SpvOpTypeArray) {
      for (uint32_t i = 0; i < constants_[type[3]] && next_location_ <= last_location; ++i)
        locate(type[2], fmt::format("{}[{}]", name, i));
    } else if (type.op() == SpvOpTypeStruct) {
      for (uint32_t i = 0; i + 2 < type.size(); ++i)
        locate(type[i + 2],
               name + "." + name_of(SpvOpMemberName, {type_id, i}, fmt::format("member{}", i)));
    }
  }

  UniformLocations& locations_;
  // The key is an id, or an id and a member index.
  std::map<std::vector<uint32_t>, std::string> names_;
  std::map<uint32_t, uint32_t> first_locations_, constants_;
  std::map<uint32_t, Instruction> types_;
  std::vector<uint32_t> added_;
  uint32_t next_location_ = 0;
};

}  // namespace

void name_located_uniforms(std::vector<uint32_t>& module, UniformLocations& locations) {
  Namer(locations).run(module);
}

}  // namespace genslc::tools
