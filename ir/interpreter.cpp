#include "ir/interpreter.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

namespace genslc::ir {

uint64_t Environment::input(unsigned, uint32_t, unsigned) { throw Error::internal("no inputs"); }
uint64_t Environment::system_value(unsigned, SystemValue, unsigned) {
  throw Error::internal("no system values");
}
void Environment::output(unsigned, uint32_t, unsigned, uint64_t) {
  throw Error::internal("no outputs");
}
uint64_t Environment::stage_operation(unsigned, Inst inst, std::span<const uint64_t>) {
  throw Error::unsupported(std::string(info(inst.op()).name), inst.location());
}
std::span<std::byte> Environment::device_memory(uint64_t) {
  throw Error::internal("no device memory");
}
std::span<std::byte> Environment::buffer(uint32_t, uint32_t) {
  throw Error::internal("no buffers");
}
Components Environment::texel(const TexelRequest&, std::span<const Components>) {
  throw Error::internal("no textures");
}

Components Environment::target_color(unsigned, uint32_t) {
  throw Error::unsupported("framebuffer fetch");
}

uint64_t apply_atomic(Inst inst, uint64_t old, uint64_t value, uint64_t comparator) {
  const auto kind = static_cast<Atomic>(inst.detail());
  const std::optional<Op> combiner = combiner_of(kind);
  if (!combiner) return kind == Atomic::exchange || old == comparator ? value : old;
  const Type type = inst.type();
  return evaluate(*combiner, type, std::array{old, value}, std::array{type, type});
}

namespace {

using Invocations = std::vector<unsigned>;

bool is_subnormal(uint64_t bits, Type type) {
  return type.scalar() == Type::f32 && (bits & 0x7F800000) == 0 && (bits & 0x007FFFFF) != 0;
}

// Whether GLSL leaves the result undefined. The IR still gives it a value, so that constant folding
// is repeatable.
bool is_undefined(Op op, Type result, std::span<const uint64_t> bits, Type operand) {
  if (is_integer_division(op)) return bits[1] == 0;
  if (op == Op::fpow)
    return to_double(bits[0], operand) < (to_double(bits[1], operand) > 0 ? 0 : 1e-38);
  if (op == Op::fatan2) return to_double(bits[0], operand) == 0 && to_double(bits[1], operand) <= 0;
  if (takes_bit_field(op)) {
    const size_t offset = op == Op::bitfield_insert ? 2 : 1;
    return bits[offset] + bits[offset + 1] > result.bits;
  }
  if (op != Op::f2i && op != Op::f2u) return false;
  const double limit = std::ldexp(1.0, result.bits - (op == Op::f2i ? 1 : 0));
  const double whole = std::trunc(to_double(bits[0], operand));
  return !(whole < limit && whole >= (op == Op::f2i ? -limit : 0));
}

// A target may compute these in several steps, each with a rounding error the size of an operand's.
bool rounds_operands(Op op) {
  return op == Op::ffma || op == Op::flrp || op == Op::fmod || op == Op::frem || op == Op::fsin ||
         op == Op::fcos || op == Op::ftan;
}

uint64_t read_bytes(std::span<const std::byte> memory, uint64_t offset, unsigned size) {
  uint64_t bits = 0;
  if (offset + size <= memory.size()) std::memcpy(&bits, &memory[offset], size);
  return bits;
}

void write_bytes(std::span<std::byte> memory, uint64_t offset, unsigned size, uint64_t bits) {
  if (offset + size <= memory.size()) std::memcpy(&memory[offset], &bits, size);
}

class Interpreter {
 public:
  Interpreter(const Shader& shader, unsigned invocations, Environment& environment, uint64_t steps)
      : shader_(shader),
        code_(shader.code),
        environment_(environment),
        invocations_(invocations),
        steps_left_(steps),
        cell_of_(code_.size()),
        arrived_(code_.region_count()),
        helper_(invocations),
        terminated_(invocations) {
    execution_.discarded.resize(invocations);
    allocate_cells();
    allocate_memory();
    for (unsigned i = 0; i < invocations; ++i) helper_[i] = environment.starts_as_helper(i);
  }

  Execution run() {
    Invocations active(invocations_);
    std::iota(active.begin(), active.end(), 0);
    run_arm(Value{0}, code_.end_value(), active);
    return execution_;
  }

 private:
  void allocate_cells() {
    size_t cells = 0;
    for (Inst inst : code_) cell_of_[inst] = std::exchange(cells, cells + inst.type().components());
    for (const Local& local : shader_.locals) {
      local_cells_.push_back(std::exchange(cells, cells + size_t{local.length} * local.type.rows));
    }
    cells_.resize(cells * invocations_);
    for (Inst inst : code_) {
      if (inst.is_constant()) std::fill_n(&at(inst, 0), invocations_, inst.bits());
      if (inst.is(Op::undef) && !inst.is_absent()) {
        undefine(cell_of_[inst], inst.type().components(), inst.type());
      }
    }
    for (size_t i = 0; const Local& local : shader_.locals) {
      undefine(local_cells_[i++], size_t{local.length} * local.type.rows, local.type);
    }
  }

  void undefine(size_t first_cell, size_t count, Type type) {
    for (uint64_t& bits :
         std::span(cells_).subspan(first_cell * invocations_, count * invocations_)) {
      bits = environment_.undefined(type.scalar(), 0);
    }
  }

  void allocate_memory() {
    for (const Resource& resource : shader_.interface.resources) {
      std::vector<std::byte>& memory = own_memory_.emplace_back();
      if (resource.kind == ResourceKind::shared) memory.resize(resource.size);
      if (resource.kind == ResourceKind::scratch)
        memory.resize(size_t{resource.size} * invocations_);
      for (size_t offset = 0; offset < memory.size(); offset += 4) {
        write_bytes(memory, offset, 4, environment_.undefined(Type::f32, 0));
      }
      if (resource.kind == ResourceKind::constant_data) {
        const auto bytes = std::as_bytes(std::span(resource.initial_data));
        memory.assign(bytes.begin(), bytes.end());
      }
    }
  }

  uint64_t& at(Value value, unsigned invocation, unsigned component = 0) {
    return cells_[(cell_of_[value] + component) * invocations_ + invocation];
  }

  double real_at(Inst inst, unsigned invocation, unsigned component) {
    return to_double(at(inst, invocation, component), inst.type());
  }

  Components components_at(Inst inst, unsigned invocation) {
    Components components{};
    for (unsigned c = 0; c < inst.type().rows; ++c) components[c] = at(inst, invocation, c);
    return components;
  }

  void copy(Inst to, Value from, unsigned invocation) {
    environment_.merged(to, from, invocation);
    for (unsigned c = 0; c < to.type().components(); ++c)
      at(to, invocation, c) = at(from, invocation, c);
  }

  // Runs one arm of a region. Afterwards `active` holds the invocations that reached a `repeat` or
  // the end of the shader. The others have taken an exit.
  void run_arm(Value begin, Value end, Invocations& active) {
    for (Value position = begin; position < end && !active.empty(); position = next(position)) {
      const Inst inst = code_[position];
      if (steps_left_ == 0) {
        execution_.finished = false;
        return active.clear();
      }
      --steps_left_;
      environment_.before(inst, active, reader_);
      if (inst.is(Op::if_) || inst.is(Op::loop) || inst.is(Op::block)) {
        run_region(inst, active);
        position = code_[inst.region()].end;
      } else if (inst.is(Op::exit)) {
        leave(inst, active);
      } else if (is_subgroup(inst.op())) {
        execute_subgroups(inst, active);
      } else if (inst.is(Op::terminate)) {
        terminate(inst, active);
      } else if (!inst.is_literal() && !inst.has(structural)) {
        execution_.work += active.size();
        if (inst.has(convergent)) note_active(active);
        if (inst.is(Op::barrier)) pass_barrier(active);
        for (unsigned invocation : active) execute(inst, invocation);
      }
    }
  }

  void pass_barrier(const Invocations& active) {
    ++barriers_;
    execution_.strayed |= active.size() != invocations_;
  }

  void note_active(const Invocations& active) {
    is_active_.assign(invocations_, false);
    for (unsigned i : active) is_active_[i] = true;
  }

  void run_region(Inst begin, Invocations& active) {
    const Region& region = code_[begin.region()];
    if (begin.is(Op::if_)) {
      Invocations arms[2];
      for (unsigned i : active) arms[at(begin.operand(0), i)].push_back(i);
      run_arm(next(region.begin), region.otherwise, arms[1]);
      run_arm(next(region.otherwise), region.end, arms[0]);
    } else {
      for (bool first = true; !active.empty(); first = false) {
        set_params(region, first, active);
        run_arm(next(region.begin), region.end, active);
      }
    }
    active = std::exchange(arrived_[begin.region()], {});
    std::ranges::sort(active);
  }

  // The params or results that follow a marker.
  std::vector<Inst> merges_after(Value marker, Op op) const {
    std::vector<Inst> merges;
    for (Value v = next(marker); v < code_.end_value(); v = next(v)) {
      if (code_[v].is(op))
        merges.push_back(code_[v]);
      else if (!code_[v].is_literal())
        break;
    }
    return merges;
  }

  // All params are assigned at once, because the new value of one may be another param.
  void set_params(const Region& loop, bool first, const Invocations& active) {
    const std::vector<Inst> params = merges_after(loop.begin, Op::param);
    std::vector<uint64_t> staged;
    for (unsigned i : active) {
      staged.clear();
      for (Inst param : params) {
        const Value given = first ? param.operand(0) : code_[loop.repeat].operand(param.detail());
        environment_.merged(param, given, i);
        for (unsigned c = 0; c < param.type().components(); ++c) staged.push_back(at(given, i, c));
      }
      auto bits = staged.begin();
      for (Inst param : params) {
        for (unsigned c = 0; c < param.type().components(); ++c) at(param, i, c) = *bits++;
      }
    }
  }

  void leave(Inst exit, Invocations& active) {
    for (Inst result : merges_after(code_[exit.region()].end, Op::result)) {
      for (unsigned i : active) copy(result, exit.operand(result.detail()), i);
    }
    Invocations& arrived = arrived_[exit.region()];
    arrived.insert(arrived.end(), active.begin(), active.end());
    active.clear();
  }

  // The specification leaves derivatives after a terminate undefined, but shaders rely on them. So
  // a terminated invocation runs on as a helper invocation for as long as one of its quad is alive.
  void terminate(Inst inst, Invocations& active) {
    for (unsigned i : active) execute(inst, i);
    std::erase_if(active, [&](unsigned i) { return is_in_dead_quad(i); });
  }

  bool is_in_dead_quad(unsigned invocation) const {
    const auto quad = helper_.begin() + (invocation & ~3U);
    return std::all_of(quad, std::min(quad + 4, helper_.end()), std::identity());
  }

  // Once its whole quad is dead, a helper invocation may or may not take part in subgroup
  // operations, so their results are undefined.
  bool has_dead_quad_helper(unsigned first, unsigned count) const {
    for (unsigned i = first; i < std::min(first + count, invocations_); ++i) {
      if (helper_[i] && !terminated_[i] && is_in_dead_quad(i)) return true;
    }
    return false;
  }

  void execute_subgroups(Inst inst, const Invocations& active) {
    const auto size = static_cast<unsigned>(
        environment_.has_lone_invocations()
            ? 1
            : environment_.system_value(active[0], SystemValue::subgroup_size, 0));
    const unsigned together = is_scan(inst.op()) ? std::min(size, inst.detail()) : size;
    for (auto first = active.begin(); first != active.end();) {
      const unsigned base = *first - *first % together;
      const auto end = std::lower_bound(first, active.end(), base + together);
      if (is_scan(inst.op()))
        execute_scan(inst, {first, end});
      else
        execute_exchange(inst, {first, end}, size);
      const bool is_indeterminate = !inst.is(Op::shuffle) && has_dead_quad_helper(base, together);
      for (; first != end; ++first) {
        if (is_indeterminate)
          at(inst, *first) = environment_.undefined(inst.type(), at(inst, *first));
      }
    }
  }

  void execute_exchange(Inst inst, std::span<const unsigned> members, unsigned size) {
    const Inst value = inst.operand(0);
    uint64_t votes = 0;
    for (unsigned i : members) votes |= (terminated_[i] ? 0 : at(value, i) & 1) << i % size;
    for (unsigned i : members) {
      const uint64_t source =
          inst.is(Op::ballot) ? 0 : i - i % size + at(inst.operand(1), i) % size;
      at(inst, i) = inst.is(Op::ballot) ? votes : source < invocations_ ? at(value, source) : 0;
    }
  }

  void execute_scan(Inst inst, std::span<const unsigned> members) {
    const Type type = inst.type();
    const auto combiner = static_cast<Op>(inst.index());
    uint64_t total = identity_of(combiner, type);
    for (unsigned i : members) {
      const uint64_t before = total;
      if (!terminated_[i]) {
        total = evaluate(combiner, type, std::array{before, at(inst.operand(0), i)},
                         std::array{type, type});
      }
      if (combiner == Op::fadd || combiner == Op::fmul)
        total = environment_.rounded(i, inst, total);
      at(inst, i) = inst.is(Op::exclusive_scan) ? before : total;
    }
    if (!inst.is(Op::reduce)) return;
    for (unsigned i : members) at(inst, i) = total;
  }

  void execute(Inst inst, unsigned i) {
    const Op op = inst.op();
    if (info(op).evaluate) return execute_alu(inst, i);
    if (has(op, moves_components)) return execute_assembly(inst, i);
    if (has(op, vector_algebra)) return execute_algebra(inst, i);
    if (is_derivative(op)) return execute_derivative(inst, i);
    if (has(op, names_memory)) return execute_memory(inst, i);
    if (has(op, names_texture | names_image)) return execute_texel(inst, i);
    if (has(op, stage_specific)) return execute_for_stage(inst, i);
    switch (op) {
      case Op::load_input: at(inst, i) = environment_.input(i, inst.index(), inst.detail()); break;
      case Op::load_system:
        at(inst, i) = environment_.system_value(i, SystemValue(inst.index()), inst.detail());
        break;
      case Op::store_output:
        if (!helper_[i])
          environment_.output(i, inst.index(), inst.detail(), at(inst.operand(0), i));
        break;
      case Op::load_local:
      case Op::store_local: execute_local(inst, i); break;
      case Op::reset_local: reset_local(inst.index(), i); break;
      case Op::demote:
      case Op::terminate:
        if (at(inst.operand(0), i) == 0) break;
        helper_[i] = execution_.discarded[i] = true;
        if (op == Op::terminate) terminated_[i] = true;
        break;
      case Op::is_helper: at(inst, i) = helper_[i] ? 1 : 0; break;
      case Op::clock:
        for (unsigned c = 0; c < 2; ++c) at(inst, i, c) = environment_.undefined(Type::i32, 0);
        break;
      case Op::load_target:
        for (unsigned c = 0; const uint64_t bits : environment_.target_color(i, inst.index()))
          at(inst, i, c++) = bits;
        break;
      default: break;  // Running in lockstep already satisfies barriers and fences.
    }
  }

  void execute_for_stage(Inst inst, unsigned i) {
    std::vector<uint64_t> operands;
    for (Value operand : inst.operands()) operands.push_back(at(operand, i));
    const uint64_t result = environment_.stage_operation(i, inst, operands);
    if (!inst.type().is_none()) at(inst, i) = result;
  }

  void execute_alu(Inst inst, unsigned i) {
    const Type type = inst.type().scalar();
    const bool is_copy = inst.is(Op::select) || inst.is(Op::bitcast);
    const bool rounds = type.is_float() && !is_copy;
    const FloatControls controls = shader_.interface.modes.floats;
    const bool may_flush = !is_copy && !includes(controls.keeps_denormals, Type::f32);
    std::array<uint64_t, 4> bits{};
    std::array<Type, 4> types;
    for (unsigned c = 0; c < inst.type().rows; ++c) {
      for (unsigned k = 0; k < inst.operand_count(); ++k) {
        bits[k] = at(inst.operand(k), i, c);
        types[k] = inst.operand(k).type();
        if (may_flush && is_subnormal(bits[k], types[k])) bits[k] = environment_.subnormal(bits[k]);
        if (rounds_operands(inst.op())) bits[k] = environment_.rounded(i, inst, bits[k]);
      }
      uint64_t result = evaluate(inst.op(), type, bits, types, controls);
      if (is_undefined(inst.op(), type, bits, types[0]))
        result = environment_.undefined(type, result);
      at(inst, i, c) = rounds ? environment_.rounded(i, inst, result) : result;
    }
  }

  void execute_assembly(Inst inst, unsigned i) {
    const unsigned count = inst.type().components();
    const bool takes_part = inst.is(Op::extract) || inst.is(Op::column);
    for (unsigned c = 0; c < count; ++c) {
      const unsigned part_size = count / inst.operand_count();
      at(inst, i, c) = takes_part ? at(inst.operand(0), i, inst.index() * count + c)
                                  : at(inst.operand(c / part_size), i, c % part_size);
    }
  }

  void execute_algebra(Inst inst, unsigned i) {
    const Type type = inst.type();
    const Inst a = inst.operand(0);
    const Inst b = inst.operand(inst.operand_count() - 1);
    const auto round = [&](double real) {
      return to_double(environment_.rounded(i, inst, from_double(real, type)), type);
    };
    const auto product = [&](unsigned of_a, unsigned of_b) {
      return round(real_at(a, i, of_a) * real_at(b, i, of_b));
    };
    const auto dot = [&](unsigned a_first, unsigned a_step, unsigned b_first) {
      double sum = product(a_first, b_first);
      for (unsigned k = 1; k < b.type().rows; ++k)
        sum = round(sum + product(a_first + k * a_step, b_first + k));
      return sum;
    };
    const auto component = [&](unsigned c) {
      const unsigned row = c % type.rows;
      const unsigned column = c / type.rows;
      switch (inst.op()) {
        case Op::fdot: return dot(0, 1, 0);
        case Op::flength: return round(std::sqrt(dot(0, 1, 0)));
        case Op::fnormalize: return round(real_at(a, i, c) * round(1 / std::sqrt(dot(0, 1, 0))));
        case Op::fcross:
          return round(product((c + 1) % 3, (c + 2) % 3) - product((c + 2) % 3, (c + 1) % 3));
        case Op::transpose: return real_at(a, i, row * type.columns + column);
        default:
          return a.type().is_matrix() ? dot(row, type.rows, column * b.type().rows)
                                      : dot(0, 1, row * b.type().rows);
      }
    };
    for (unsigned c = 0; c < type.components(); ++c)
      at(inst, i, c) = from_double(component(c), type);
  }

  // `step` is 1 for a horizontal difference within the quad, and 2 for a vertical one.
  Components difference(Inst value, unsigned from, unsigned step) {
    Components result{};
    if (from + step >= invocations_) return result;
    for (unsigned c = 0; c < value.type().rows; ++c) {
      result[c] =
          from_double(real_at(value, from + step, c) - real_at(value, from, c), value.type());
      if (!is_active_[from] || !is_active_[from + step]) {
        execution_.missed_neighbour = true;
        result[c] = environment_.undefined(value.type().scalar(), result[c]);
      }
    }
    return result;
  }

  // The value in another invocation of the quad. It is undefined if that one is not active here.
  Components neighbour_at(Inst value, unsigned invocation) {
    Components components = components_at(value, invocation);
    for (unsigned c = 0; c < value.type().rows && !is_active_[invocation]; ++c) {
      components[c] = environment_.undefined(value.type().scalar(), components[c]);
    }
    return components;
  }

  void execute_derivative(Inst inst, unsigned i) {
    const unsigned step = inst.is(Op::ddx_coarse) || inst.is(Op::ddx_fine) ? 1 : 2;
    const bool is_fine = is_one_of(inst.op(), Op::ddx_fine, Op::ddy_fine);
    const Components result = difference(inst.operand(0), i & ~(is_fine ? step : 3), step);
    for (unsigned c = 0; c < inst.type().rows; ++c) at(inst, i, c) = result[c];
  }

  void execute_local(Inst inst, unsigned i) {
    const Local& local = shader_.locals[inst.index()];
    const uint64_t element = at(inst.operand(0), i);
    const bool is_outside = element >= local.length;
    execution_.strayed |= is_outside && inst.is(Op::store_local);
    for (unsigned c = 0; c < local.type.rows; ++c) {
      uint64_t outside = is_outside ? environment_.undefined(local.type.scalar(), 0) : 0;
      const size_t cell = local_cells_[inst.index()] + element * local.type.rows + c;
      uint64_t& bits = is_outside ? outside : cells_[cell * invocations_ + i];
      if (inst.is(Op::load_local))
        at(inst, i, c) = bits;
      else
        bits = at(inst.operand(1), i, c);
    }
  }

  void reset_local(uint32_t index, unsigned i) {
    const Local& local = shader_.locals[index];
    for (size_t cell = 0; cell < size_t{local.length} * local.type.rows; ++cell) {
      cells_[(local_cells_[index] + cell) * invocations_ + i] =
          environment_.undefined(local.type.scalar(), 0);
    }
  }

  uint64_t address_of(Inst inst, unsigned i) {
    return at(inst.operand(0), i, 0) | at(inst.operand(0), i, 1) << 32;
  }

  std::span<std::byte> memory_of(Inst inst, unsigned i) {
    const Resource& resource = shader_.resource(inst);
    const std::span<std::byte> own = own_memory_[inst.index()];
    if (resource.kind == ResourceKind::scratch)
      return own.subspan(size_t{i} * resource.size, resource.size);
    if (!is_external_memory(resource.kind)) return own;
    if (resource.kind == ResourceKind::device_memory) {
      if (terminated_[i]) return {};
      return environment_.device_memory(address_of(inst, i) + at(inst.operand(1), i));
    }
    return environment_.buffer(inst.index(), at(inst.operand(0), i));
  }

  void execute_memory(Inst inst, unsigned i) {
    const std::span<std::byte> memory = memory_of(inst, i);
    if (inst.is(Op::buffer_size)) {
      at(inst, i) = memory.size();
      return;
    }
    const Type type = inst.is(Op::store) ? inst.operand(2).type() : inst.type();
    for (unsigned c = 0; c < type.rows; ++c) access_scalar(inst, i, c, type.scalar(), memory);
  }

  void access_scalar(Inst inst, unsigned i, unsigned c, Type type, std::span<std::byte> memory) {
    const ResourceKind kind = shader_.resource(inst).kind;
    const unsigned size = type.element_bytes();
    const bool has_address = kind == ResourceKind::device_memory;
    const uint64_t offset = (has_address ? 0 : at(inst.operand(1), i)) + uint64_t{c} * size;
    const bool is_inside = offset + size <= memory.size();
    const bool strays = !is_inside && kind != ResourceKind::storage_buffer;
    const uint64_t old =
        strays ? environment_.undefined(type, 0) : read_bytes(memory, offset, size);
    if (!inst.is(Op::store)) at(inst, i, c) = old;

    uint64_t bits = old;
    if (inst.has(writes_memory)) {
      if (helper_[i] && kind != ResourceKind::scratch) return;
      bits = at(inst.operand(2), i, c);
      if (inst.is(Op::atomic)) bits = apply_atomic(inst, old, bits, at(inst.operand(3), i));
      write_bytes(memory, offset, size, bits);
      execution_.strayed |= strays;
    }
    if (is_inside && !inst.is(Op::load_constant) && kind != ResourceKind::scratch) {
      const uint64_t first = has_address ? address_of(inst, i) + at(inst.operand(1), i) : 0;
      const uint64_t element = has_address ? first >> 32 : at(inst.operand(0), i);
      environment_.accessed(
          {i, inst, uint32_t(element), uint32_t(first + offset), bits != old, barriers_});
    }
  }

  void execute_texel(Inst inst, unsigned i) {
    if (inst.has(writes_memory) && helper_[i]) return;
    TexelRequest request{i, inst, {}};
    for (unsigned k = 0; k < inst.operand_count(); ++k)
      request.operands[k] = components_at(inst.operand(k), i);
    std::array<Components, 4> quad{};
    if (inst.has(convergent)) {
      const Inst coordinate = inst.operand(texture_coordinate);
      const unsigned corner = i & ~3U;
      request.operands[texture_ddx] = difference(coordinate, corner, 1);
      request.operands[texture_ddy] = difference(coordinate, corner, 2);
      for (unsigned k = 0; k < 4 && corner + k < invocations_; ++k)
        quad[k] = neighbour_at(coordinate, corner + k);
    }
    const Components result = environment_.texel(request, quad);
    for (unsigned c = 0; c < inst.type().rows; ++c) at(inst, i, c) = result[c];
  }

  const Shader& shader_;
  const Code& code_;
  Environment& environment_;
  unsigned invocations_;
  uint64_t steps_left_;
  uint64_t barriers_ = 0;
  Execution execution_;

  // A cell holds one component of a value or local, for every invocation.
  std::vector<uint64_t> cells_;
  const ValueReader reader_ = std::bind_front(&Interpreter::at, this);
  PerValue<size_t> cell_of_;
  std::vector<size_t> local_cells_;
  std::vector<std::vector<std::byte>> own_memory_;
  PerRegion<Invocations> arrived_;
  std::vector<bool> helper_;
  std::vector<bool> terminated_;  // These are helper invocations too.
  std::vector<bool> is_active_;   // As of the latest convergent instruction.
};

}  // namespace

Execution interpret(const Shader& shader, unsigned invocations, Environment& environment,
                    uint64_t step_limit) {
  return Interpreter(shader, invocations, environment, step_limit).run();
}

}  // namespace genslc::ir
