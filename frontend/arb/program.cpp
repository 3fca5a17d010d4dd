// A recursive-descent parser for ARB programs, which emits IR as it parses.

#include "frontend/arb/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <variant>

#include "frontend/arb/machine.h"
#include "frontend/arb/opcodes.h"
#include "frontend/files.h"
#include "frontend/glsl/text.h"

namespace genslc::frontend {
namespace arb {
namespace {

using ir::Op;
using ir::Stage;
using ir::Type;
using ir::Value;

constexpr uint32_t most_statements = 1 << 16;
constexpr uint32_t most_declared_parameters = 16 * most_parameters;
constexpr uint32_t texture_units = 16;
constexpr std::string_view saturating = "_SAT";

struct Temporary {
  Value value;
};
struct Address {
  Value value;
};
struct Attribute {
  ir::Varying varying;
};
struct Output {
  ir::Varying varying;
};
struct Array {
  std::vector<Parameter> elements;
  std::optional<uint32_t> offset;  // Set when an address register first indexes the array.
};
using Variable = std::variant<Temporary, Address, Attribute, Output, Parameter, Array>;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

class Parser {
 public:
  Parser(std::string_view body, Stage stage, DepthTextureMode depth_mode)
      : tokens_(body), stage_(stage), machine_(b_, stage, depth_mode) {}

  ir::Shader run() {
    while (tokens_.take("OPTION")) option();
    for (uint32_t count = 0; tokens_.peek() != "END"; ++count) {
      if (count == most_statements) over_limit("statements", most_statements);
      statement();
      tokens_.expect(";");
    }
    if (is_position_invariant_) machine_.transform_position();
    machine_.apply_fog(fog_);
    return {.interface = machine_.finish(), .code = b_.finish()};
  }

 private:
  bool is_fragment() const { return stage_ == Stage::fragment; }
  std::string_view attribute_word() const { return is_fragment() ? "fragment" : "vertex"; }

  [[noreturn]] void over_limit(std::string_view what, uint32_t limit) const {
    throw ir::Error::over_limit(fmt::format("the program has over {} {}", limit, what),
                                tokens_.location());
  }

  void option() {
    const std::string_view name = tokens_.word();
    if (!(is_fragment() ? fragment_option(name) : name == "ARB_position_invariant"))
      throw ir::Error::unsupported(fmt::format("the option {}", name), tokens_.location());
    is_position_invariant_ |= name == "ARB_position_invariant";
    tokens_.expect(";");
  }

  bool fragment_option(std::string_view name) {
    if (name == "ARB_fragment_program_shadow") return has_shadow_targets_ = true;
    // A hint changes nothing: every target has one precision.
    if (is_one_of(name, {"ARB_precision_hint_fastest", "ARB_precision_hint_nicest"})) {
      if (!precision_.empty() && precision_ != name) tokens_.fail("the precision hints conflict");
      precision_ = name;
      return true;
    }
    if (!is_one_of(name, {"ARB_fog_linear", "ARB_fog_exp", "ARB_fog_exp2"})) return false;
    const Fog fog = name.ends_with("linear") ? Fog::linear
                    : name.ends_with("2")    ? Fog::exp2
                                             : Fog::exp;
    if (fog_ != Fog::none && fog_ != fog) tokens_.fail("the fog options conflict");
    fog_ = fog;
    return true;
  }

  void statement() {
    if (!tokens_.at_word()) tokens_.expected("an instruction, a declaration or END");
    const std::string_view word = tokens_.next();
    b_.set_location(tokens_.location());
    if (word == "TEMP") return declare_each(Temporary{b_.real(Type::f32.vector(4), 0)});
    if (word == "ADDRESS" && !is_fragment()) return declare_each(Address{b_.i32(0)});
    if (is_one_of(word, {"PARAM", "ATTRIB", "OUTPUT", "ALIAS"})) return declare_bound(word);
    if (!is_instruction(word))
      tokens_.fail(fmt::format("a {} program has no instruction '{}'", attribute_word(), word));
    if (word == "ARL") return load_address();
    if (word == "KIL") return kill();
    instruction(word);
  }

  // Declarations.

  bool is_instruction(std::string_view word) const {
    if (word == (is_fragment() ? "KIL" : "ARL")) return true;
    if (is_fragment() && word.ends_with(saturating)) word.remove_suffix(saturating.size());
    return find_opcode(word, stage_) != nullptr ||
           (is_fragment() && is_one_of(word, {"TEX", "TXB", "TXP"}));
  }

  std::string_view new_name() {
    const std::string_view name = tokens_.word();
    if (is_instruction(name) || name == attribute_word() ||
        name == (is_fragment() ? "texture" : "ADDRESS") ||
        is_one_of(name, {"ALIAS", "ATTRIB", "END", "OPTION", "OUTPUT", "PARAM", "TEMP", "program",
                         "result", "state"}) ||
        (name[0] >= '0' && name[0] <= '9'))
      tokens_.fail(fmt::format("'{}' is a reserved word", name));
    if (names_.contains(name)) tokens_.fail(fmt::format("'{}' is already declared", name));
    return name;
  }

  Variable& variable() {
    const std::string_view name = tokens_.word();
    const auto found = names_.find(name);
    if (found == names_.end()) tokens_.fail(fmt::format("'{}' is not declared", name));
    return *found->second;
  }

  void declare_each(const Variable& initial) {
    do {
      if (variables_.size() >= most_statements) over_limit("variables", most_statements);
      names_.emplace(new_name(), &variables_.emplace_back(initial));
    } while (tokens_.take(","));
  }

  void declare_bound(std::string_view kind) {
    const std::string_view name = new_name();
    const bool is_array = kind == "PARAM" && tokens_.take("[");
    if (!is_array) tokens_.expect("=");
    Variable* bound = kind == "ALIAS"
                          ? &variable()
                          : &variables_.emplace_back(is_array ? array() : binding(kind));
    names_.emplace(name, bound);
  }

  Variable binding(std::string_view kind) {
    if (kind == "PARAM") return parse_parameters(tokens_, stage_, false)[0];
    tokens_.expect(kind == "OUTPUT" ? "result" : attribute_word());
    if (kind == "OUTPUT") return Output{parse_result(tokens_, stage_)};
    const ir::Varying attribute = parse_attribute(tokens_, stage_);
    machine_.bind_attribute(attribute);
    return Attribute{attribute};
  }

  Variable array() {
    const bool has_size = tokens_.peek() != "]";
    const uint32_t size = has_size ? tokens_.integer(most_parameters + 1) : 0;
    for (const char* token : {"]", "=", "{"}) tokens_.expect(token);
    Array declared;
    do {
      for (Parameter& element : parse_parameters(tokens_, stage_, true)) {
        if (++declared_parameters_ > most_declared_parameters)
          over_limit("array elements", most_declared_parameters);
        declared.elements.push_back(std::move(element));
      }
    } while (tokens_.take(","));
    tokens_.expect("}");
    if (has_size && size != declared.elements.size())
      tokens_.fail(fmt::format("an array of {} has {} elements", size, declared.elements.size()));
    return declared;
  }

  // Operands.

  // Converts letters to component indices. They must all be from xyzw, or in a fragment program all
  // from rgba.
  std::vector<unsigned> components(std::string_view letters) const {
    const std::string_view names =
        is_fragment() && letters.find_first_of("rgba") == 0 ? "rgba" : "xyzw";
    if (letters.size() > 4 || letters.find_first_not_of(names) != std::string_view::npos)
      tokens_.fail(fmt::format("'{}' does not name components", letters));
    std::vector<unsigned> indices;
    for (const char letter : letters) indices.push_back(names.find(letter));
    return indices;
  }

  bool take_minus() { return !tokens_.take("+") && tokens_.take("-"); }

  Value source_register() {
    if (at_parameter(tokens_))
      return machine_.load_parameter(parse_parameters(tokens_, stage_, false)[0]);
    if (tokens_.take(attribute_word()))
      return machine_.load_attribute(parse_attribute(tokens_, stage_));
    Variable& named = variable();
    if (const auto* temporary = std::get_if<Temporary>(&named)) return temporary->value;
    if (const auto* attribute = std::get_if<Attribute>(&named))
      return machine_.load_attribute(attribute->varying);
    if (const auto* parameter = std::get_if<Parameter>(&named))
      return machine_.load_parameter(*parameter);
    if (auto* indexed = std::get_if<Array>(&named)) return element_of(*indexed);
    tokens_.fail("results and address registers cannot be read");
  }

  Address& address_register() {
    auto* address = std::get_if<Address>(&variable());
    if (address == nullptr) tokens_.fail("an address register is needed here");
    tokens_.member({"x"});
    return *address;
  }

  Value element_of(Array& indexed) {
    tokens_.expect("[");
    const Value element =
        tokens_.at_word()
            ? relative_element(indexed)
            : machine_.load_parameter(indexed.elements[tokens_.integer(indexed.elements.size())]);
    tokens_.expect("]");
    return element;
  }

  Value relative_element(Array& indexed) {
    Value index = address_register().value;
    if (is_one_of(tokens_.peek(), {"+", "-"})) {
      const int64_t sign = take_minus() ? -1 : 1;
      index = b_.iadd(index, b_.i32(sign * tokens_.integer(most_parameters)));
    }
    if (!indexed.offset) {
      for (const Parameter& element : indexed.elements) {
        if (!element.name.empty() && !relatively_addressed_.insert(element.name).second)
          tokens_.fail(
              fmt::format("{} is bound twice in arrays that are indexed by address", element.name));
      }
      indexed.offset = machine_.place_array(indexed.elements);
    }
    return machine_.load_element(*indexed.offset, indexed.elements.size(), index);
  }

  // `kind` is a letter of Opcode::sources.
  Value source(char kind) {
    if (kind == 'x') return extended_swizzle(source_register());
    const bool is_negated = take_minus();
    const Value whole = source_register();
    const std::vector<unsigned> picked = components(tokens_.take(".") ? tokens_.word() : "xyzw");
    if (picked.size() != 1 && (kind == 's' || picked.size() != 4))
      tokens_.fail(kind == 's' ? "the operand must be one component"
                               : "a swizzle has one component or four");
    std::vector<Value> scalars(kind == 's' ? 1 : 4);
    for (size_t i = 0; i < scalars.size(); ++i)
      scalars[i] = b_.extract(whole, picked[i % picked.size()]);
    return is_negated ? b_.fneg(b_.vec(scalars)) : b_.vec(scalars);
  }

  Value extended_swizzle(Value whole) {
    std::array<Value, 4> scalars;
    std::string letters;
    for (Value& scalar : scalars) {
      tokens_.expect(",");
      const bool is_negated = take_minus();
      if (tokens_.at_word() && tokens_.peek().size() == 1) {
        scalar = b_.extract(whole, components(letters += tokens_.next()).back());
      } else {
        scalar = b_.f32(tokens_.integer(2));
      }
      if (is_negated) scalar = b_.fneg(scalar);
    }
    return b_.vec(scalars);
  }

  Value& result(const ir::Varying& varying) {
    if (is_position_invariant_ && varying.builtin == ir::Builtin::position)
      tokens_.fail("a position-invariant program cannot write result.position");
    return machine_.result(varying);
  }

  Value& destination_register() {
    if (tokens_.take("result")) return result(parse_result(tokens_, stage_));
    Variable& named = variable();
    if (auto* temporary = std::get_if<Temporary>(&named)) return temporary->value;
    if (const auto* output = std::get_if<Output>(&named)) return result(output->varying);
    tokens_.fail("only temporaries and results can be written");
  }

  // Instructions.

  void instruction(std::string_view word) {
    Value& destination = destination_register();
    const std::vector<unsigned> mask = components(tokens_.take(".") ? tokens_.word() : "xyzw");
    if (std::ranges::adjacent_find(mask, std::greater_equal()) != mask.end())
      tokens_.fail("a write mask names each component once, in order");
    const std::string_view name = word.substr(0, 3);
    const Opcode* opcode = find_opcode(name, stage_);
    Value value = opcode != nullptr ? compute(*opcode) : sample(name);
    if (word.ends_with(saturating)) value = b_.alu(Op::fsat, {value});
    for (const unsigned component : mask)
      destination = b_.insert(destination, component,
                              b_.extract(value, b_.type_of(value).is_scalar() ? 0 : component));
  }

  Value compute(const Opcode& opcode) {
    Sources sources{};
    for (size_t i = 0; i < opcode.sources.size(); ++i) {
      tokens_.expect(",");
      sources[i] = source(opcode.sources[i]);
    }
    return opcode.evaluate(b_, sources);
  }

  Value sample(std::string_view name) {
    tokens_.expect(",");
    Value coordinate = source('v');
    if (name == "TXP")
      coordinate = b_.fmul(coordinate, b_.splat(b_.alu(Op::frcp, {b_.extract(coordinate, 3)}), 4));
    tokens_.expect(",");
    return machine_.sample(name == "TXB" ? Op::tex_bias : Op::tex, texture_unit(), coordinate);
  }

  TextureUnit texture_unit() {
    using enum ir::Dimension;
    constexpr std::pair<std::string_view, ir::Dimension> targets[] = {
        {"1D", d1},          {"2D", d2},       {"3D", d3},       {"CUBE", cube},
        {"RECT", rectangle}, {"SHADOW1D", d1}, {"SHADOW2D", d2}, {"SHADOWRECT", rectangle}};
    tokens_.expect("texture");
    const uint32_t number = tokens_.optional_subscript(texture_units);
    tokens_.expect(",");
    for (const auto& [name, dimension] : targets) {
      if (!tokens_.take(name)) continue;
      const bool shadow = name.starts_with("SHADOW");
      if (shadow && !has_shadow_targets_)
        tokens_.fail("this target needs OPTION ARB_fragment_program_shadow");
      return {number, dimension, shadow};
    }
    tokens_.expected("a texture target");
  }

  void load_address() {
    Address& address = address_register();
    tokens_.expect(",");
    address.value = b_.convert(Op::f2i, Type::i32, b_.alu(Op::ffloor, {source('s')}));
  }

  void kill() {
    const Value tested = source('v');
    const Value zero = b_.f32(0);
    Value any = b_.flt(b_.extract(tested, 0), zero);
    for (unsigned i = 1; i < 4; ++i) any = b_.ior(any, b_.flt(b_.extract(tested, i), zero));
    b_.emit(Op::terminate, Type::none, {any});
  }

  Tokens tokens_;
  Stage stage_;
  ir::Builder b_;
  Machine machine_;
  std::deque<Variable> variables_;
  std::map<std::string_view, Variable*> names_;
  std::set<std::string> relatively_addressed_;
  uint32_t declared_parameters_ = 0;

  bool is_position_invariant_ = false;
  bool has_shadow_targets_ = false;
  std::string_view precision_;
  Fog fog_ = Fog::none;
};

}  // namespace
}  // namespace arb

bool is_arb_program(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size())).starts_with("!!ARB");
}

ir::Shader import_arb_program(const Source& source, DepthTextureMode depth_mode) {
  constexpr std::string_view vertex_header = "!!ARBvp1.0", fragment_header = "!!ARBfp1.0";
  if (source.text.size() > max_source_bytes)
    throw ir::Error::over_limit(fmt::format("the program is over {} MiB", max_source_bytes >> 20));
  std::string text = SourceText(source.text).text();
  const size_t start = std::min(text.find_first_not_of(" \t\n"), text.size());
  const std::string header = text.substr(start, vertex_header.size());
  if (header != vertex_header && header != fragment_header)
    throw ir::Error::invalid(
        fmt::format("a program starts with {} or {}", vertex_header, fragment_header));
  text.erase(start, header.size());
  const ir::Stage stage = header == vertex_header ? ir::Stage::vertex : ir::Stage::fragment;
  ir::Shader shader = arb::Parser(text, stage, depth_mode).run();
  shader.files = {source.name};
  return shader;
}

}  // namespace genslc::frontend
