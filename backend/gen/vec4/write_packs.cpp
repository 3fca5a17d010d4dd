// Gives each bundled scalar its channel, and emits an instruction for each pack. A scalar that is
// alone in its register stays in all four channels.

#include <algorithm>
#include <utility>

#include "backend/gen/vec4/packs.h"
#include "isa/gen/quarter_float.h"

namespace genslc::backend::vec4 {
namespace {

using enum Place::Kind;
using Form = Pack::Form;
using gen::Type;

constexpr uint8_t all_channels = 0xF;

// What each of the four channels reads.
using Column = std::array<Place, 4>;

struct Source {
  gen::Operand hw;
  Reg reg = Reg::none;
  uint8_t swizzle = gen::identity_swizzle;
};

struct Destination {
  gen::Operand hw;
  Reg reg = Reg::none;
  uint8_t mask = all_channels;
};

bool is_constant_vector(const Column& column) {
  return column[0].is(constant) && std::ranges::count(column, column[0].value, &Place::value) != 4;
}

class Writer {
 public:
  Writer(Program& program, const Places& places, const Packs& packs, bool prefers_mac)
      : program_(program),
        places_(places),
        packs_(packs),
        prefers_mac_(prefers_mac),
        old_(std::exchange(program.code, {})),
        channels_(program.regs.size()),
        is_begun_(program.regs.size()),
        pack_of_(old_.size()),
        goes_to_accumulator_(old_.size()) {
    PerReg<uint8_t> taken(program.regs.size());
    for (uint32_t reg = 0; reg < channels_.size(); ++reg)
      channels_[Reg{reg}] = taken[Reg{places.bundles.find(reg)}]++;
    for (const uint32_t id : packs.order) {
      for (const uint32_t instr : packs.all[id].instrs) pack_of_[instr] = id;
    }
  }

  void run() {
    choose_accumulations();
    for (const uint32_t id : packs_.order) {
      const Pack& pack = packs_.all[id];
      if (pack.form == Form::removed || goes_to_accumulator_[id]) continue;
      program_.location = old_[id].location;
      if (pack.form == Form::unchanged)
        keep(old_[id]);
      else if (pack.form == Form::dot)
        write_dot(pack);
      else
        write_lanes(pack, pack.lanes, destination_of(pack.lanes));
    }
  }

 private:
  const gen::Instruction& hw_of(const Pack& pack) const { return old_[pack.instrs[0]].hw; }

  Place settled(Place place) const {
    if (!place.is(free) || places_.bundles.is_alone(to_index(place.reg))) return place;
    place.kind = component;
    place.value = channels_[place.reg];
    place.reg = Reg{places_.bundles.find(to_index(place.reg))};
    return place;
  }

  void keep(Instr instr) {
    if (instr.role == Role::define) {
      const Reg reg = program_.defs(instr)[0];
      const Reg whole =
          places_.home_of(reg) != Reg::none ? places_.home_of(reg) : settled({free, reg}).reg;
      if (whole != reg && is_begun_[whole]) return;
      program_.refs(instr)[0] = whole;
    }
    for (unsigned use = 0; use < instr.use_count; ++use) {
      const std::optional<unsigned> source = places_.movable_source(instr, use);
      if (!source) continue;
      gen::Operand& operand = instr.hw.src[*source];
      Reg& reg = program_.refs(instr)[instr.def_count + use];
      const Place place = settled(places_.place_of(operand, reg).value());
      if (!place.is(component)) continue;
      operand = operand.plus_bytes(4 * place.value).with(component_region);
      reg = place.reg;
    }
    for (Reg reg : program_.defs(instr)) is_begun_[reg] = true;
    program_.code.push_back(instr);
  }

  Destination destination_of(const UpToFour<Lane>& lanes) const {
    const Place first = settled(lanes[0].dst);
    Destination dst{first.is(none) ? old_[lanes[0].instr].hw.dst : from_start(first.type),
                    first.reg};
    if (!first.is(component)) return dst;
    dst.mask = 0;
    for (const Lane& lane : lanes) dst.mask |= 1 << settled(lane.dst).value;
    return dst;
  }

  Column column_of(const UpToFour<Lane>& lanes, unsigned slot) const {
    Column column;
    column.fill(settled(lanes[0].sources[slot]));
    for (const Lane& lane : lanes) column[settled(lane.dst).value] = settled(lane.sources[slot]);
    return column;
  }

  static gen::Operand immediate_of(const Column& column) {
    if (std::ranges::count(column, column[0].value, &Place::value) == 4)
      return gen::immediate(column[0].type, column[0].value);
    uint32_t packed = 0;
    for (unsigned i = 0; i < 4; ++i)
      packed |= gen::as_quarter_float(column[i].value).value() << 8 * i;
    return gen::immediate(Type::vf, packed);
  }

  Source source_of(const Column& column) const {
    const Place& first = column[0];
    if (first.is(none)) return {};
    if (first.is(immediate)) return {immediate_of(column)};
    Source source{from_start(first.type).with(gen::per_vertex_region), first.reg};
    if (!first.is(free)) {
      source.swizzle = 0;
      for (unsigned i = 0; i < 4; ++i) source.swizzle |= column[i].value % 4 << 2 * i;
    }
    if (is_constant_vector(column))
      source.hw = source.hw.plus_bytes(first.value / 4 * 16).with(gen::uniform_vec4_region);
    else if (first.is(constant))
      source = {source.hw.element(first.value), first.reg};
    source.hw.negate = first.negate;
    source.hw.absolute = first.absolute;
    return source;
  }

  void write(gen::Instruction hw, const Destination& dst, std::span<const Source> sources,
             bool is_partial = false) {
    hw.align16 = true;
    hw.dst = sources[0].hw.type == Type::vf ? dst.hw.as(Type::f) : dst.hw;
    hw.write_mask = dst.mask;
    Instr instr{.partial = is_partial};
    UpToFour<Reg> uses;
    for (unsigned i = 0; i < std::size(hw.src); ++i) {
      const Source source = i < sources.size() ? sources[i] : Source{};
      hw.src[i] = source.hw;
      hw.swizzle[i] = source.swizzle;
      if (source.reg == Reg::none) continue;
      instr.virtual_sources |= 1 << i;
      uses.push_back(source.reg);
    }
    instr.hw = hw;
    if (dst.reg != Reg::none && to_index(dst.reg) < is_begun_.size()) {
      instr.partial |= dst.mask != all_channels && is_begun_[dst.reg];
      is_begun_[dst.reg] = true;
    }
    program_.code.push_back(program_.make(instr, {&dst.reg, dst.reg != Reg::none ? 1U : 0U},
                                          {uses.data(), uses.size()}));
  }

  static gen::Instruction plain(Opcode opcode) { return masked(opcode, vec4_lanes); }
  Destination temporary(Type type) {
    return {from_start(type), program_.add_reg({.bytes = 4 * vec4_lanes, .masked = true})};
  }
  static Source read_back(const Destination& dst) {
    return {dst.hw.with(gen::per_vertex_region), dst.reg};
  }

  // `mac` takes the vectors of constants that `mad` cannot, and exists on every target.
  bool needs_mac(const Pack& pack) const {
    if (pack.form != Form::lanewise || hw_of(pack).opcode != Opcode::mad) return false;
    return !program_.has(isa::Feature::mad_instruction) ||
           (prefers_mac_ && std::ranges::any_of(std::array{0U, 1U, 2U}, [&](unsigned slot) {
              return is_constant_vector(column_of(pack.lanes, slot));
            }));
  }

  // The pack that computes this one's addends and nothing else.
  std::optional<uint32_t> producer_of_addends(const Pack& pack) const {
    std::optional<uint32_t> producer;
    for (const Lane& lane : pack.lanes) {
      const std::optional<uint32_t> instr = places_.sole_producer(lane.sources[0]);
      if (!instr || (producer && *producer != pack_of_[*instr])) return std::nullopt;
      producer = pack_of_[*instr];
    }
    const Pack& other = packs_.all[*producer];
    const gen::Instruction& in = hw_of(other);
    const bool can_accumulate =
        (in.opcode == Opcode::mul || in.opcode == Opcode::mad || in.opcode == Opcode::add) &&
        in.dst.type == Type::f && !in.saturate && in.condition == gen::Condition::none &&
        in.predicate == gen::Predicate::none;
    return can_accumulate && other.form == Form::lanewise && other.lanes.size() == pack.lanes.size()
               ? producer
               : std::nullopt;
  }

  // A whole chain of `mac`s is emitted where its last one is, so its sources must not change before
  // that.
  void choose_accumulations() {
    std::vector<uint32_t> block_of(old_.size());
    for (uint32_t i = 1; i < old_.size(); ++i)
      block_of[i] = block_of[i - 1] + (old_[i - 1].ends_block() ? 1 : 0);
    const auto has_lasting_sources = [&](const Pack& pack) {
      return std::ranges::all_of(pack.instrs, [&](uint32_t instr) {
        return std::ranges::all_of(program_.uses(old_[instr]),
                                   [&](Reg reg) { return places_.is_written_once(reg); });
      });
    };
    for (auto id = packs_.order.rbegin(); id != packs_.order.rend(); ++id) {
      const Pack& pack = packs_.all[*id];
      if (!needs_mac(pack) && !(goes_to_accumulator_[*id] && hw_of(pack).opcode == Opcode::mad))
        continue;
      const std::optional<uint32_t> producer = producer_of_addends(pack);
      if (producer && block_of[*producer] == block_of[*id] &&
          has_lasting_sources(packs_.all[*producer]))
        goes_to_accumulator_[*producer] = true;
    }
  }

  void load_accumulator(const Pack& pack, const UpToFour<Lane>& lanes, uint8_t mask) {
    const Destination accumulator{gen::accumulator(Type::f), Reg::none, mask};
    const std::optional<uint32_t> id = producer_of_addends(pack);
    if (!id || !goes_to_accumulator_[*id])
      return write(plain(Opcode::mov), accumulator, std::array{source_of(column_of(lanes, 0))});
    // Each addend is computed in the channel of the lane that takes it.
    const Pack& producer = packs_.all[*id];
    UpToFour<Lane> moved;
    for (const Lane& lane : lanes) {
      Lane own = *std::ranges::find(producer.lanes, places_.sole_producer(lane.sources[0]).value(),
                                    &Lane::instr);
      own.dst = lane.dst;
      moved.push_back(own);
    }
    write_lanes(producer, moved, accumulator);
  }

  void write_lanes(const Pack& pack, const UpToFour<Lane>& lanes, const Destination& dst) {
    const Instr& first = old_[pack.instrs[0]];
    gen::Instruction hw = first.hw;
    if (needs_mac(pack) || (hw.opcode == Opcode::mad && goes_to_accumulator_[pack.instrs[0]])) {
      load_accumulator(pack, lanes, dst.mask);
      hw.opcode = Opcode::mac;
      return write(hw, dst,
                   std::array{source_of(column_of(lanes, 1)), source_of(column_of(lanes, 2))});
    }
    std::array<Source, 3> sources;
    for (unsigned slot = 0; slot < sources.size(); ++slot) {
      const Column column = column_of(lanes, slot);
      sources[slot] = source_of(column);
      if (!is_three_source(hw.opcode) || !is_constant_vector(column)) continue;
      const Destination copy = temporary(column[0].type);
      write(plain(Opcode::mov), copy, {&sources[slot], 1});
      sources[slot] = read_back(copy);
    }
    write(hw, dst, sources, first.partial && !first.hw.align16);
  }

  void write_dot(const Pack& pack) {
    const size_t terms = pack.lanes.size();
    std::array<Column, 2> factors;
    for (unsigned i = 0; i < 4; ++i) {
      for (unsigned side = 0; side < 2; ++side)
        factors[side][i] = settled(pack.lanes[std::min<size_t>(i, terms - 1)].sources[1 + side]);
    }
    gen::Instruction hw = hw_of(pack);
    hw.opcode = terms == 2 ? Opcode::dp2 : terms == 3 ? Opcode::dp3 : Opcode::dp4;
    const Destination dst = destination_of({pack.lanes[0]});
    const Place addend = settled(pack.addend);
    // `dph` adds the fourth channel of its second source.
    const auto holds_addend = [&](const Column& column) {
      return terms == 3 && !addend.is(free) && places_.are_together(column[0], addend) &&
             column[0].negate == addend.negate && column[0].absolute == addend.absolute;
    };
    if (holds_addend(factors[0])) std::swap(factors[0], factors[1]);
    if (holds_addend(factors[1])) {
      hw.opcode = Opcode::dph;
      factors[1][3] = addend;
    }
    const std::array sources = {source_of(factors[0]), source_of(factors[1])};
    if (addend.is(none) || hw.opcode == Opcode::dph) return write(hw, dst, sources);
    const Destination sum = temporary(Type::f);
    write(plain(std::exchange(hw.opcode, Opcode::add)), sum, sources);
    write(hw, dst, std::array{read_back(sum), source_of({addend, addend, addend, addend})});
  }

  Program& program_;
  const Places& places_;
  const Packs& packs_;
  bool prefers_mac_;
  const std::vector<Instr> old_;
  PerReg<uint8_t> channels_;
  PerReg<bool> is_begun_;
  std::vector<uint32_t> pack_of_;  // By instruction.
  std::vector<bool> goes_to_accumulator_;
};

}  // namespace

void write_packs(Program& program, const Places& places, const Packs& packs, bool prefers_mac) {
  Writer(program, places, packs, prefers_mac).run();
}

}  // namespace genslc::backend::vec4
