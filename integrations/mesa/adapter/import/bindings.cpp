// The driver has replaced each descriptor by a table index or a handle, and has chosen what to
// push.

#include "integrations/mesa/adapter/import/importer.h"

namespace genslc::mesa {

Binding bind_entry(Importer& in, ir::Resource resource, Value index, uint32_t first) {
  const uint32_t entries = resource.kind == ir::ResourceKind::sampler ? in.contract.sampler_entries
                                                                      : in.contract.table_entries;
  const bool is_known = in.b[index].is_literal();
  // Only code that does not run can name an entry past the end.
  resource.binding = std::min<uint32_t>(first + (is_known ? in.b[index].bits() : 0), entries - 1);
  if (!is_known) resource.array_size = entries - resource.binding;
  return {in.declare(resource), is_known ? in.b.i32(0) : index};
}

Binding bind_handle(Importer& in, ir::Resource resource, Value handle) {
  resource.array_size = 0;
  return {in.declare(resource), handle};
}

void declare_push_constants(Importer& in) {
  const PushContract& push = in.contract.push;
  std::vector<ir::PushedBytes>& pushed = in.result.shader.layout.value().push;
  uint32_t registers = (4 * push.constant_dwords + register_bytes - 1) / register_bytes;
  in.push_constants =
      in.declare({.name = "push constants", .kind = ir::ResourceKind::push_constants});
  if (registers != 0) pushed.push_back({in.push_constants, 0, registers * register_bytes});
  for (const PushContract::Range& range : push.ranges) {
    if (range.registers == 0) continue;
    // Its binding is known once a load names it.
    const uint32_t resource = in.declare({.name = "block " + std::to_string(range.block)});
    in.pushed_buffers[range.block] = resource;
    pushed.push_back({resource, range.first_register * register_bytes,
                      range.registers * register_bytes,
                      (push.masked_registers >> registers & 1) != 0});
    registers += range.registers;
  }
}

Value load_push_constant(Importer& in, uint32_t offset) {
  return in.b.emit(Op::load_constant, Type::i32, {in.b.i32(0), in.b.i32(offset)},
                   {in.push_constants});
}

}  // namespace genslc::mesa
