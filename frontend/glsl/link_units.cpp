#include "frontend/glsl/link_units.h"

#include <fmt/core.h>
#include <glslang/MachineIndependent/localintermediate.h>

#include <bit>
#include <unordered_map>

#include "frontend/link/rules.h"

namespace genslc::frontend {
namespace {

using namespace glslang;
using link::Declaration;
using link::Kind;
using link::Storage;
using Layout = link::StageQualifier::Kind;

std::string numeric_type_name(const TType& type) {
  struct Names {
    TBasicType basic;
    std::string_view scalar, prefix;
  };
  constexpr Names all[] = {{EbtFloat, "float", ""},
                           {EbtDouble, "double", "d"},
                           {EbtFloat16, "float16_t", "f16"},
                           {EbtBool, "bool", "b"},
                           {EbtInt, "int", "i"},
                           {EbtUint, "uint", "u"},
                           {EbtInt8, "int8_t", "i8"},
                           {EbtUint8, "uint8_t", "u8"},
                           {EbtInt16, "int16_t", "i16"},
                           {EbtUint16, "uint16_t", "u16"},
                           {EbtInt64, "int64_t", "i64"},
                           {EbtUint64, "uint64_t", "u64"}};
  const Names* names = std::ranges::find(all, type.getBasicType(), &Names::basic);
  if (names == std::end(all)) return type.getBasicTypeString().c_str();
  if (type.isVector()) return fmt::format("{}vec{}", names->prefix, type.getVectorSize());
  if (!type.isMatrix()) return std::string(names->scalar);
  const int columns = type.getMatrixCols(), rows = type.getMatrixRows();
  return columns == rows ? fmt::format("{}mat{}", names->prefix, columns)
                         : fmt::format("{}mat{}x{}", names->prefix, columns, rows);
}

std::vector<link::Qualifier> qualifiers_of(const TType& type) {
  const TQualifier& q = type.getQualifier();
  std::vector<link::Qualifier> all;
  const auto add = [&](bool is_there, Kind kind, const char* text) {
    if (is_there) all.push_back({kind, text});
  };
  const auto add_number = [&](bool is_there, Kind kind, const char* name, int64_t number) {
    if (is_there) all.push_back({kind, fmt::format("{} = {}", name, number)});
  };
  add(q.flat || q.nopersp, Kind::interpolation, q.flat ? "flat" : "noperspective");
  add(q.centroid, Kind::centroid, "centroid");
  add(q.sample, Kind::sample, "sample");
  add(q.patch, Kind::patch, "patch");
  add(q.invariant, Kind::invariant, "invariant");
  add(q.precision != EpqNone, Kind::precision, GetPrecisionQualifierString(q.precision));
  add(q.hasPacking(), Kind::packing, TQualifier::getLayoutPackingString(q.layoutPacking));
  add(q.layoutMatrix == ElmRowMajor && type.getBasicType() != EbtBlock &&
          type.contains([](const TType* part) { return part->isMatrix(); }),
      Kind::row_major, "row_major");
  add(q.hasFormat(), Kind::format, TQualifier::getLayoutFormatString(q.layoutFormat));
  add_number(q.hasLocation(), Kind::location, "location", q.layoutLocation);
  add_number(q.hasComponent() && q.layoutComponent != 0, Kind::component, "component",
             q.layoutComponent);
  add_number(q.hasIndex(), Kind::index, "index", q.layoutIndex);
  add_number(q.hasBinding(), Kind::binding, "binding", q.layoutBinding);
  add_number(q.hasOffset(), Kind::offset, "offset", q.layoutOffset);
  add_number(q.hasStream() && q.layoutStream != 0, Kind::stream, "stream", q.layoutStream);
  return all;
}

Declaration describe(const TString& name, const TType& type) {
  Declaration one{.name = name.c_str(), .is_block = type.getBasicType() == EbtBlock};
  one.type = one.is_block      ? "block"
             : type.isStruct() ? type.getTypeName().c_str()
                               : numeric_type_name(type);
  one.qualifiers = qualifiers_of(type);
  if (type.getQualifier().hasLocation())
    one.location = uint32_t{type.getQualifier().layoutLocation};
  if (const TArraySizes* sizes = type.getArraySizes()) {
    for (int i = 0; i < sizes->getNumDims(); ++i) one.sizes.push_back(sizes->getDimSize(i));
    one.is_implicitly_sized = type.isUnsizedArray() && !sizes->isVariablyIndexed();
    if (one.is_implicitly_sized) one.sizes[0] = sizes->getImplicitSize();
    one.has_no_index = one.sizes[0] == 1 && sizes->isDefaultImplicitlySized();
  }
  if (!type.isStruct()) return one;
  for (const TTypeLoc& member : *type.getStruct()) {
    if (!member.type->hiddenMember())
      one.members.push_back(describe(member.type->getFieldName(), *member.type));
  }
  return one;
}

std::optional<Storage> storage_of(const TQualifier& qualifier) {
  if (qualifier.isPipeInput()) return Storage::input;
  if (qualifier.isPipeOutput()) return Storage::output;
  switch (qualifier.storage) {
    case EvqGlobal: return Storage::global;
    case EvqConst: return Storage::constant;
    case EvqShared: return Storage::shared;
    case EvqUniform: return Storage::uniform;
    case EvqBuffer: return Storage::buffer;
    default: return std::nullopt;
  }
}

uint64_t bits_of(const TConstUnion& number) {
  switch (number.getType()) {
    case EbtBool: return number.getBConst();
    case EbtInt8:
    case EbtUint8: return number.getU8Const();
    case EbtInt16:
    case EbtUint16: return number.getU16Const();
    case EbtInt:
    case EbtUint: return number.getUConst();
    case EbtInt64:
    case EbtUint64: return number.getU64Const();
    default: return std::bit_cast<uint64_t>(number.getDConst() + 0.0);  // Adding 0 turns -0 into 0.
  }
}

void set_value(Declaration& one, const TConstUnionArray& value) {
  one.initialiser = Declaration::Initialiser::constant;
  for (int i = 0; i < value.size(); ++i) one.value.push_back(bits_of(value[i]));
}

// Lists the global declarations, and then walks the code for their uses and for built-ins.
class Reader : public TIntermTraverser {
 public:
  Reader(link::Unit& unit, const TIntermediate& tree, Storage first_wanted)
      : all_(unit.declarations), language_(tree.getStage()), first_wanted_(first_wanted) {}

  void read(const TIntermediate& tree) {
    if (tree.getTreeRoot() == nullptr) return;
    for (TIntermNode* object : tree.findLinkerObjects()->getSequence()) {
      if (Declaration* one = declaration_of(*object->getAsSymbolNode())) one->is_declared = true;
    }
    for (TIntermNode* node : tree.getTreeRoot()->getAsAggregate()->getSequence()) {
      TIntermAggregate* part = node->getAsAggregate();
      if (part != nullptr && part->getOp() == EOpLinkerObjects) continue;
      if (part != nullptr && part->getOp() == EOpSequence) read_initialisers(*part);
      node->traverse(this);
    }
  }

 private:
  // The pointer is valid until the next call.
  Declaration* declaration_of(const TIntermSymbol& symbol) {
    const TType& type = symbol.getType();
    const std::optional<Storage> storage = storage_of(type.getQualifier());
    if (!storage || *storage < first_wanted_) return nullptr;
    const auto [entry, is_new] = by_id_.try_emplace(symbol.getId(), all_.size());
    if (!is_new) return &all_[entry->second];

    const TString& name = type.getBasicType() == EbtBlock ? type.getTypeName() : symbol.getName();
    // Each shader object has its own id for a built-in.
    if (name.starts_with("gl_")) {
      if (Declaration* known = find(*storage, name)) {
        entry->second = known - all_.data();
        return known;
      }
    }
    Declaration& one = all_.emplace_back(describe(name, type));
    one.storage = *storage;
    one.has_instance_name = one.is_block && !IsAnonymous(symbol.getName());
    one.is_per_vertex = type.getQualifier().isArrayedIo(language_);
    if (one.location && *storage == Storage::uniform)
      one.uniform_locations = TIntermediate::computeTypeUniformLocationSize(type);
    if (!symbol.getConstArray().empty()) set_value(one, symbol.getConstArray());
    return &one;
  }

  Declaration* find(Storage storage, std::string_view name) {
    const auto found = std::ranges::find_if(
        all_, [&](const Declaration& one) { return one.storage == storage && one.name == name; });
    return found != all_.end() ? &*found : nullptr;
  }

  // Outside functions, the initialiser of a variable is an assignment to it.
  void read_initialisers(TIntermAggregate& statements) {
    for (TIntermNode* node : statements.getSequence()) {
      TIntermBinary* assignment = node->getAsBinaryNode();
      const TIntermSymbol* target = assignment ? assignment->getLeft()->getAsSymbolNode() : nullptr;
      Declaration* one = target != nullptr ? declaration_of(*target) : nullptr;
      if (one == nullptr) continue;
      one->initialiser = Declaration::Initialiser::computed;
      if (const TIntermConstantUnion* constant = assignment->getRight()->getAsConstantUnion())
        set_value(*one, constant->getConstArray());
    }
  }

  void visitSymbol(TIntermSymbol* symbol) override {
    if (Declaration* one = declaration_of(*symbol)) one->is_used = true;
  }

  // A member of a nameless built-in block is also listed as a separate variable, which is what it
  // was before GLSL 1.50.
  bool visitBinary(TVisit, TIntermBinary* node) override {
    if (node->getOp() != EOpIndexDirectStruct) return true;
    const TType& block_type = node->getLeft()->getType();
    if (block_type.getBasicType() != EbtBlock || !block_type.getTypeName().starts_with("gl_"))
      return true;
    TIntermTyped* base = node->getLeft();
    if (TIntermBinary* element = base->getAsBinaryNode()) base = element->getLeft();
    Declaration* block =
        base->getAsSymbolNode() ? declaration_of(*base->getAsSymbolNode()) : nullptr;
    if (block == nullptr) return true;
    const int index = node->getRight()->getAsConstantUnion()->getConstArray()[0].getIConst();
    const std::string_view name = (*block_type.getStruct())[index].type->getFieldName();
    const auto member = std::ranges::find(block->members, name, &Declaration::name);
    if (member == block->members.end() || std::exchange(member->is_used, true)) return true;
    if (block->has_instance_name) return true;
    Declaration variable = *member;
    variable.storage = block->storage;
    variable.is_declared = block->is_declared;
    all_.push_back(std::move(variable));
    return true;
  }

  std::vector<Declaration>& all_;
  EShLanguage language_;
  Storage first_wanted_;
  std::unordered_map<long long, size_t> by_id_;
};

std::string frag_coord_layout(const TIntermediate& tree) {
  const bool is_upper = tree.getOriginUpperLeft(), is_integer = tree.getPixelCenterInteger();
  if (!is_upper && !is_integer) return "in vec4 gl_FragCoord";
  return fmt::format("layout({}{}{}) in vec4 gl_FragCoord", is_upper ? "origin_upper_left" : "",
                     is_upper && is_integer ? ", " : "", is_integer ? "pixel_center_integer" : "");
}

std::vector<link::StageQualifier> layouts_of(const TIntermediate& tree) {
  std::vector<link::StageQualifier> all;
  const auto add_word = [&](bool is_there, Layout kind, const char* word, uint32_t vertices = 0) {
    if (is_there) all.push_back({kind, word, word, vertices});
  };
  const auto add_number = [&](Layout kind, const char* word, int number) {
    if (number != TQualifier::layoutNotSet)
      all.push_back({kind, fmt::format("{} = {}", word, number), word, uint32_t(number)});
  };
  const TLayoutGeometry input = tree.getInputPrimitive(), output = tree.getOutputPrimitive();
  add_word(input != ElgNone, Layout::input_primitive, TQualifier::getGeometryString(input),
           TQualifier::mapGeometryToSize(input));
  add_word(output != ElgNone, Layout::output_primitive, TQualifier::getGeometryString(output));
  add_number(Layout::vertices, tree.getStage() == EShLangGeometry ? "max_vertices" : "vertices",
             tree.getVertices());
  add_number(Layout::invocations, "invocations", tree.getInvocations());
  add_word(tree.getVertexSpacing() != EvsNone, Layout::spacing,
           TQualifier::getVertexSpacingString(tree.getVertexSpacing()));
  add_word(tree.getVertexOrder() != EvoNone, Layout::winding,
           TQualifier::getVertexOrderString(tree.getVertexOrder()));
  add_word(tree.getDepth() != EldNone, Layout::depth,
           TQualifier::getLayoutDepthString(tree.getDepth()));
  if (tree.getTexCoordRedeclared())  // Despite its name, this is about gl_FragCoord.
    all.push_back({Layout::frag_coord, frag_coord_layout(tree), "gl_FragCoord"});
  if (tree.isLocalSizeSet() || tree.isLocalSizeSpecialized()) {
    const unsigned x = tree.getLocalSize(0), y = tree.getLocalSize(1), z = tree.getLocalSize(2);
    all.push_back({Layout::local_size,
                   fmt::format("local_size_x = {}, local_size_y = {}, local_size_z = {}", x, y, z),
                   x != 1 || y * z == 1 ? "local_size_x"
                   : y != 1             ? "local_size_y"
                                        : "local_size_z"});
  }
  return all;
}

link::Unit read_unit(const TIntermediate& tree, std::span<const ShaderObject> objects,
                     Storage first_wanted) {
  // glslang numbers its first six stages as the IR does.
  link::Unit unit{.stage = static_cast<ir::Stage>(tree.getStage()),
                  .is_opengl = objects.front().is_opengl(),
                  .layouts = layouts_of(tree)};
  unit.is_all_invariant = tree.isInvariantAll();
  unit.smooth_builtins = tree.smoothBuiltIns;
  for (const TStorageQualifier storage : tree.redeclaredPerVertex)
    unit.redeclared_per_vertex.insert(storage == EvqVaryingIn ? Storage::input : Storage::output);
  for (const ShaderObject& object : objects) {
    if (object.version().number > unit.version.number) unit.version = object.version();
    unit.sources.push_back({object.name(), object.text().text()});
  }
  Reader(unit, tree, first_wanted).read(tree);
  return unit;
}

bool has_rules(const TIntermediate& tree) {
  return tree.getSource() == EShSourceGlsl && tree.getStage() <= EShLangCompute;
}

// Copies these layouts to every shader object, because glslang reports a contradiction if one
// object has them and another does not mention them.
void share_fragment_layouts(std::deque<TShader>& shaders) {
  for (const TShader& source : shaders) {
    const TIntermediate& from = *source.getIntermediate();
    for (TShader& destination : shaders) {
      TIntermediate& to = *destination.getIntermediate();
      if (from.getOriginUpperLeft()) to.setOriginUpperLeft();
      if (from.getPixelCenterInteger()) to.setPixelCenterInteger();
      if (from.getDepth() != EldNone) to.setDepth(from.getDepth());
    }
  }
}

}  // namespace

void LinkUnits::read_objects(std::deque<TShader>& shaders) {
  const EShLanguage language = shaders.front().getStage();
  const bool needs_layouts = language >= EShLangTessControl && language <= EShLangGeometry;
  if ((shaders.size() == 1 && !needs_layouts) || !has_rules(*shaders.front().getIntermediate()))
    return;
  units_.clear();
  for (size_t i = 0; i < shaders.size(); ++i)
    units_.push_back(
        read_unit(*shaders[i].getIntermediate(), objects_.subspan(i, 1), Storage::global));
  share_fragment_layouts(shaders);
}

void LinkUnits::read_linked_stage(const TIntermediate& tree) {
  if (has_rules(tree))
    stage_ = std::make_shared<link::Unit>(read_unit(tree, objects_, Storage::input));
}

bool LinkUnits::check(const GlslOptions& options, Diagnostics& diagnostics) const {
  Diagnostics errors;
  if (units_.empty() || link::check_objects(units_, options, errors)) return true;
  diagnostics = std::move(errors);
  return false;
}

}  // namespace genslc::frontend
