#include "frontend/spirv/reflection.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/spirv/import_limits.h"

namespace genslc::frontend {
namespace {

// Selects which members a visit lists. An array stays whole for the members that are in no further
// array inside it, and is listed element by element for the others. A runtime array cannot be
// listed by element, so all arrays inside it are.
enum class Pick : uint8_t { all, outside_arrays, inside_arrays, under_runtime_array };

struct Place {
  uint32_t offset;
  Layout layout;
  Pick pick = Pick::all;
  uint32_t array_size = 1;
  uint32_t array_stride = 0;
};

bool has_array(const Type& type) {
  return type.is(Type::Kind::array) || std::ranges::any_of(type.members, [](const StructMember& m) {
           return has_array(*m.type);
         });
}

class Reflector {
 public:
  Reflector(std::string_view name, std::vector<ir::Member>& members)
      : name_(name), members_(members) {}

  void visit(const Type& type, const Place& place) {
    if (type.field_count == type.opaque_field_count) return;
    if (type.is(Type::Kind::structure)) return visit_struct(type, place);
    if (type.is(Type::Kind::array)) return visit_array(type, place);
    if (place.pick != Pick::inside_arrays) add(type, place);
  }

 private:
  void visit_as(std::string_view suffix, const Type& type, const Place& place) {
    if (++visits_ > 4 * limits::reflected_members) {
      throw ir::Error::over_limit("a block or uniform has too many members");
    }
    name_ += suffix;
    visit(type, place);
    name_.resize(name_.size() - suffix.size());
  }

  void visit_struct(const Type& type, const Place& place) {
    const size_t length = name_.size();
    if (length != 0) name_ += '.';
    for (const StructMember& member : type.members) {
      Place inner = place;
      inner.offset += member.offset[place.layout.packing];
      inner.layout = place.layout.of(member);
      visit_as(member.decorations.name, *member.type, inner);
    }
    name_.resize(length);
  }

  void visit_array(const Type& type, const Place& place) {
    if (place.pick == Pick::outside_arrays) return;
    const Type& element = *type.element;
    const uint32_t stride = array_stride(type, place.layout);
    if (place.pick == Pick::under_runtime_array) return spell_out(type, stride, place);
    const Pick pick = type.length == 0 ? Pick::under_runtime_array : Pick::outside_arrays;
    visit_as(element.is(Type::Kind::numeric) ? "" : "[]", element,
             {place.offset, place.layout, pick, type.length, stride});
    if (has_array(element))
      spell_out(type, stride, {place.offset, place.layout, Pick::inside_arrays});
  }

  void spell_out(const Type& array, uint32_t stride, Place place) {
    for (uint32_t i = 0; i < array.length; ++i, place.offset += stride) {
      visit_as(fmt::format("[{}]", i), *array.element, place);
    }
  }

  void add(const Type& type, const Place& place) {
    const bool is_matrix = type.ir.is_matrix();
    members_.push_back({.name = name_,
                        .type = stored_type(type.ir),
                        .kind = type.number,
                        .offset = place.offset,
                        .array_size = place.array_size,
                        .array_stride = place.array_stride,
                        .matrix_stride = is_matrix ? matrix_stride(type.ir, place.layout) : 0,
                        .row_major = is_matrix && place.layout.row_major});
  }

  std::string name_;
  std::vector<ir::Member>& members_;
  uint32_t visits_ = 0;
};

}  // namespace

void reflect(const Type& type, std::string_view name, uint32_t offset, Layout layout,
             std::vector<ir::Member>& members) {
  if (type.field_count > limits::reflected_members) {
    throw ir::Error::over_limit("a block or uniform has too many members");
  }
  if (members.empty()) members.reserve(type.field_count);
  Reflector(name, members).visit(type, {offset, layout});
}

}  // namespace genslc::frontend
