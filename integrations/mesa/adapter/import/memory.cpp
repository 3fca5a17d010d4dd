// Loads, stores, atomics and barriers, on everything that is addressed in bytes.

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {
namespace {

using ir::ResourceKind;

constexpr uint32_t workgroup_count_entry = 0;

struct Address {
  Binding binding;
  Value offset;
};

ir::Atomic atomic_for(nir_atomic_op op) {
  switch (op) {
    case nir_atomic_op_iadd: return ir::Atomic::add;
    case nir_atomic_op_imin: return ir::Atomic::imin;
    case nir_atomic_op_imax: return ir::Atomic::imax;
    case nir_atomic_op_umin: return ir::Atomic::umin;
    case nir_atomic_op_umax: return ir::Atomic::umax;
    case nir_atomic_op_iand: return ir::Atomic::iand;
    case nir_atomic_op_ior: return ir::Atomic::ior;
    case nir_atomic_op_ixor: return ir::Atomic::ixor;
    case nir_atomic_op_xchg: return ir::Atomic::exchange;
    case nir_atomic_op_fadd: return ir::Atomic::fadd;
    case nir_atomic_op_fmin: return ir::Atomic::fmin;
    case nir_atomic_op_fmax: return ir::Atomic::fmax;
    default: refuse(fmt::format("NIR's atomic operation {}", static_cast<int>(op)));
  }
}

class MemoryAccess {
 public:
  MemoryAccess(Importer& importer, const Intrinsic& intrinsic)
      : in_(importer), b_(importer.b), intrinsic_(intrinsic) {}

  bool import() {
    switch (intrinsic_.intrinsic) {
      case nir_intrinsic_load_ubo: load_dwords(in_uniform_buffer()); break;
      case nir_intrinsic_load_uniform:
      case nir_intrinsic_load_push_constant: load_push_constants(); break;
      case nir_intrinsic_load_ssbo: load(in_storage_buffer(0)); break;
      case nir_intrinsic_store_ssbo: store(in_storage_buffer(1), 0); break;
      case nir_intrinsic_ssbo_atomic:
      case nir_intrinsic_ssbo_atomic_swap: atomic(in_storage_buffer(0), 2); break;
      // Older chips reach the texels of some formats by their offsets.
      case nir_intrinsic_image_load_raw_intel: load(in_storage_buffer(0)); break;
      case nir_intrinsic_image_store_raw_intel: store(in_storage_buffer(0), 2); break;
      case nir_intrinsic_get_ssbo_size: {
        const auto [resource, element] = buffer(ResourceKind::storage_buffer, 0);
        define(b_.emit(Op::buffer_size, Type::i32, {element}, {resource}));
        break;
      }
      case nir_intrinsic_load_shared: load(in_shared_memory(0)); break;
      case nir_intrinsic_store_shared: store(in_shared_memory(1), 0); break;
      case nir_intrinsic_shared_atomic:
      case nir_intrinsic_shared_atomic_swap: atomic(in_shared_memory(0), 1); break;
      case nir_intrinsic_load_global: load(in_device_memory(0)); break;
      case nir_intrinsic_load_global_constant:
      case nir_intrinsic_load_global_constant_uniform_block_intel:
        load(in_device_memory(0), Op::load_constant);
        break;
      case nir_intrinsic_store_global: store(in_device_memory(1), 0); break;
      case nir_intrinsic_global_atomic:
      case nir_intrinsic_global_atomic_swap: atomic(in_device_memory(0), 1); break;
      case nir_intrinsic_load_num_workgroups: load_workgroup_count(); break;
      case nir_intrinsic_resource_intel: define(in_.integer(intrinsic_.src[1])); break;
      case nir_intrinsic_barrier: barrier(); break;
      case nir_intrinsic_begin_invocation_interlock:
        interlock(ir::fence_acquires | ir::fence_begins_interlock);
        break;
      case nir_intrinsic_end_invocation_interlock: interlock(0); break;
      default: return false;
    }
    return true;
  }

 private:
  void define(Value value) { in_.define(intrinsic_.def, value); }
  Value plus(Value offset, int64_t bytes) {
    return bytes == 0 ? offset : b_.iadd(offset, b_.i32(bytes));
  }
  Value offset_from_base(unsigned source) {
    return plus(in_.integer(intrinsic_.src[source]), nir_intrinsic_base(&intrinsic_));
  }

  // ANV describes a buffer with an intrinsic of its own. The others give only the table index.
  const Intrinsic* description(unsigned source) const {
    return intrinsic_at(intrinsic_.src[source], nir_intrinsic_resource_intel);
  }
  bool is_described_as(unsigned source, nir_resource_data_intel property) const {
    const Intrinsic* described = description(source);
    return described != nullptr && (nir_intrinsic_resource_access_intel(described) & property) != 0;
  }

  Binding buffer(ResourceKind kind, unsigned source) {
    const Value index = in_.integer(intrinsic_.src[source]);
    return is_described_as(source, nir_resource_intel_bindless)
               ? bind_handle(in_, {.kind = kind}, index)
               : bind_entry(in_, {.kind = kind}, index);
  }

  Address in_storage_buffer(unsigned source) {
    return {buffer(ResourceKind::storage_buffer, source), in_.integer(intrinsic_.src[source + 1])};
  }

  std::optional<uint32_t> push_block() const {
    if (const nir_src index = origin_of(intrinsic_.src[0]); nir_src_is_const(index))
      return nir_src_as_uint(index);
    if (!is_described_as(0, nir_resource_intel_pushable)) return std::nullopt;
    return nir_intrinsic_resource_block_intel(description(0));
  }

  bool is_pushed(uint32_t block, Value offset) const {
    const uint64_t begin = b_[offset].bits();
    const uint64_t end =
        begin + (nir_def_last_component_read(const_cast<nir_def*>(&intrinsic_.def)) + 1) *
                    intrinsic_.def.bit_size / 8;
    return b_[offset].is_constant() &&
           std::ranges::any_of(in_.contract.push.ranges, [&](const PushContract::Range& range) {
             return range.block == block && begin / register_bytes >= range.first_register &&
                    end <= uint64_t{range.first_register + range.registers} * register_bytes;
           });
  }

  // What is pushed must be read there, because the driver may then bind no surface for it.
  Address in_uniform_buffer() {
    const Value offset = in_.integer(intrinsic_.src[1]);
    const ir::Inst index = b_[in_.integer(intrinsic_.src[0])];
    const std::optional<uint32_t> block = push_block();
    const bool has_range = block && in_.pushed_buffers.contains(*block);
    const bool has_entry = index.is_constant() && !is_described_as(0, nir_resource_intel_bindless);
    const bool is_in_range = has_range && is_pushed(*block, offset);
    in_.result.reads_unpushed_uniforms |= !is_in_range;
    if (!is_in_range && !(has_range && has_entry))
      return {buffer(ResourceKind::uniform_buffer, 0), offset};
    const uint32_t resource = in_.pushed_buffers.at(*block);
    if (has_entry) in_.interface().resources[resource].binding = index.bits();
    return {{resource, b_.i32(0)}, offset};
  }

  Address in_shared_memory(unsigned source) {
    const uint32_t resource =
        in_.declare({.kind = ResourceKind::shared, .size = in_.nir.info.shared_size});
    return {{resource, b_.i32(0)}, offset_from_base(source)};
  }

  // Addresses that differ only in their offset can share a base, and be merged.
  Address in_device_memory(unsigned source) {
    ir::Inst base = b_[in_.integer(intrinsic_.src[source])];
    Value offset = b_.i32(0);
    for (unsigned i = 0; i < 2 && base.is(Op::iadd); ++i) {
      const ir::Inst term = base.operand(1 - i);
      const bool is_widened = term.is(Op::u2u) && term.operand(0).type() == Type::i32;
      if (!is_widened && !(term.is_constant() && term.bits() <= INT32_MAX)) continue;
      offset = is_widened ? term.operand(0).value() : b_.i32(term.as_signed());
      base = base.operand(i);
      break;
    }
    const Value low = b_.convert(Op::u2u, Type::i32, base);
    const Value high = b_.convert(Op::u2u, Type::i32, b_.ushr(base, b_.i32(32)));
    return {{in_.declare({.kind = ResourceKind::device_memory}), b_.vec({low, high})}, offset};
  }

  void load(Address address, Op op = Op::load) {
    const nir_def& def = intrinsic_.def;
    const bool has_access = nir_intrinsic_has_access(&intrinsic_);
    if (has_access && (nir_intrinsic_access(&intrinsic_) & ACCESS_CAN_REORDER) != 0)
      op = Op::load_constant;
    const auto [resource, element] = address.binding;
    const ir::Immediates immediates{resource, op == Op::load ? access_flags(intrinsic_) : 0};
    Value loaded = Value::none;
    in_.define_each(def, [&](unsigned i) {
      if (i % ir::max_rows == 0) {
        const Type type =
            in_.natural_type(def).vector(std::min(def.num_components - i, ir::max_rows));
        loaded =
            b_.emit(op, type, {element, plus(address.offset, i * def.bit_size / 8)}, immediates);
      }
      return b_.extract(loaded, i % ir::max_rows);
    });
  }

  // For memory that has no message for bytes.
  void load_dwords(Address address) {
    const nir_def& def = intrinsic_.def;
    if (def.bit_size >= 32) return load(address, Op::load_constant);
    in_.define_each(def, [&](unsigned i) {
      const Value offset = plus(address.offset, i * def.bit_size / 8);
      const Value dword = b_.emit(Op::load_constant, Type::i32,
                                  {address.binding.element, b_.iand(offset, b_.i32(-4))},
                                  {address.binding.resource});
      const Value shift = b_.ishl(b_.iand(offset, b_.i32(3)), b_.i32(3));
      return b_.convert(Op::u2u, integer_type(def.bit_size), b_.ushr(dword, shift));
    });
  }

  void load_push_constants() {
    load_dwords({{in_.push_constants, b_.i32(0)}, offset_from_base(0)});
  }

  void load_workgroup_count() {
    in_.result.reads_workgroup_count = true;
    const Binding binding =
        bind_entry(in_, {.kind = ResourceKind::storage_buffer}, b_.i32(workgroup_count_entry));
    load({binding, b_.i32(0)}, Op::load_constant);
  }

  // Each run of written components is one store.
  void store(Address address, unsigned source) {
    const nir_src& data = intrinsic_.src[source];
    const Type type = in_.natural_type(*data.ssa);
    unsigned mask = nir_intrinsic_has_write_mask(&intrinsic_)
                        ? nir_intrinsic_write_mask(&intrinsic_)
                        : (1U << data.ssa->num_components) - 1;
    while (mask != 0) {
      const unsigned first = std::countr_zero(mask);
      const unsigned count = std::min<unsigned>(std::countr_one(mask >> first), ir::max_rows);
      mask &= ~0U << (first + count);
      std::array<Value, ir::max_rows> scalars{};
      for (unsigned i = 0; i < count; ++i) scalars.at(i) = in_.get(data, type, first + i);
      b_.emit(Op::store, Type::none,
              {address.binding.element, plus(address.offset, int64_t{first} * type.element_bytes()),
               b_.vec(std::span(scalars).first(count))},
              {address.binding.resource, access_flags(intrinsic_)});
    }
  }

  void atomic(Address address, unsigned first) {
    define(emit_atomic(in_, intrinsic_, Op::atomic, address.binding, address.offset, first));
  }

  void interlock(uint32_t flags) {
    b_.emit(Op::fence, Type::none, {}, {ir::buffer_memory | ir::image_memory, flags});
  }

  // Every memory scope is treated as the whole device, and a subgroup already runs in lockstep.
  void barrier() {
    const ir::Stage stage = stage_of(in_.nir);
    const unsigned modes = nir_intrinsic_memory_modes(&intrinsic_);
    const unsigned semantics = nir_intrinsic_memory_semantics(&intrinsic_);
    const auto kind_if = [&](unsigned wanted, ir::MemoryKind kind) {
      return (modes & wanted) != 0 ? unsigned{kind} : 0;
    };
    const unsigned kinds =
        kind_if(nir_var_mem_ssbo | nir_var_mem_global, ir::buffer_memory) |
        kind_if(nir_var_image, ir::image_memory) |
        kind_if(stage == ir::Stage::compute ? nir_var_mem_shared : 0, ir::shared_memory) |
        kind_if(stage == ir::Stage::tess_control ? nir_var_shader_out : 0, ir::patch_memory);
    const bool only_releases = (semantics & NIR_MEMORY_ACQ_REL) == NIR_MEMORY_RELEASE;
    if (kinds != 0 && nir_intrinsic_memory_scope(&intrinsic_) != SCOPE_NONE)
      b_.emit(Op::fence, Type::none, {},
              {kinds, only_releases ? 0U : uint32_t{ir::fence_acquires}});
    if (nir_intrinsic_execution_scope(&intrinsic_) >= SCOPE_WORKGROUP)
      b_.emit(Op::barrier, Type::none, {});
  }

  Importer& in_;
  ir::Builder& b_;
  const Intrinsic& intrinsic_;
};

}  // namespace

uint32_t access_flags(const Intrinsic& intrinsic) {
  const unsigned access =
      nir_intrinsic_has_access(&intrinsic) ? nir_intrinsic_access(&intrinsic) : 0;
  if ((access & ACCESS_VOLATILE) != 0) return ir::volatile_access | ir::coherent_access;
  return (access & ACCESS_COHERENT) != 0 ? ir::coherent_access : 0;
}

Value emit_atomic(Importer& in, const Intrinsic& intrinsic, Op op, Binding binding, Value address,
                  unsigned first) {
  const auto send = [&](ir::Atomic operation, Value value, Value comparator) {
    return in.b.emit(op, in.b.type_of(value), {binding.element, address, value, comparator},
                     {binding.resource, static_cast<uint32_t>(operation)});
  };
  const nir_atomic_op given = nir_intrinsic_atomic_op(&intrinsic);
  const Type type = type_for(nir_atomic_op_type(given), intrinsic.def.bit_size);
  if (given != nir_atomic_op_cmpxchg && given != nir_atomic_op_fcmpxchg)
    return send(atomic_for(given), in.get(intrinsic.src[first], type), in.b.absent());
  const Value expected = in.integer(intrinsic.src[first]),
              value = in.integer(intrinsic.src[first + 1]);
  if (given == nir_atomic_op_cmpxchg) return send(ir::Atomic::compare_exchange, value, expected);
  // Floats are equal if their bits are, except that a NaN equals nothing and both zeros are equal.
  // So this goes on while memory holds a number that is equal, but not the bits that were tried.
  ir::Builder& b = in.b;
  b.set_exact(true);
  const auto is_expected = [&](Value bits) {
    return b.alu(Op::feq, {in.cast(bits, type), in.cast(expected, type)});
  };
  const Value stored = b.select(is_expected(expected), value, expected);
  const ir::RegionId loop = b.begin_loop();
  const Value tried = b.param(expected);
  const Value found = send(ir::Atomic::compare_exchange, stored, tried);
  const Value has_swapped = b.ieq(found, tried);
  b.begin_if(b.ior(has_swapped, b.inot(is_expected(found))));
  b.exit(loop, std::array{found});
  b.end();
  b.repeat(std::array{found});
  b.set_exact(false);
  return b.end()[0];
}

bool import_memory_access(Importer& in, const Intrinsic& intrinsic) {
  return MemoryAccess(in, intrinsic).import();
}

}  // namespace genslc::mesa
