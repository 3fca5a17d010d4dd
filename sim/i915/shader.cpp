#include "sim/i915/shader.h"

#include <algorithm>
#include <cmath>

#include "isa/i915/checker.h"
#include "isa/i915/encoding.h"

namespace genslc::sim::i915 {
namespace {

using hw::File;
using hw::Opcode;
using hw::Vector;
using Kind = hw::InputChannel::Kind;

float dot(const Vector& a, const Vector& b, unsigned count) {
  float sum = 0;
  for (unsigned i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

float compute(Opcode opcode, const std::array<Vector, 3>& sources, unsigned channel) {
  const float a = sources[0][channel], b = sources[1][channel], c = sources[2][channel];
  switch (opcode) {
    case Opcode::add: return a + b;
    case Opcode::mov: return a;
    case Opcode::mul: return a * b;
    case Opcode::mad: return a * b + c;
    case Opcode::dp2add: return dot(sources[0], sources[1], 2) + sources[2][0];
    case Opcode::dp3: return dot(sources[0], sources[1], 3);
    case Opcode::dp4: return dot(sources[0], sources[1], 4);
    case Opcode::frc: return a - std::floor(a);
    case Opcode::rcp: return 1 / a;
    case Opcode::rsq: return 1 / std::sqrt(std::abs(a));
    case Opcode::exp: return std::exp2(a);
    case Opcode::log: return std::log2(std::abs(a));
    case Opcode::cmp: return a >= 0 ? b : c;
    case Opcode::min: return std::fmin(a, b);
    case Opcode::max: return std::fmax(a, b);
    case Opcode::flr: return std::floor(a);
    case Opcode::mod: return std::fmod(a, 1.0F);
    case Opcode::trc: return std::trunc(a);
    case Opcode::sge: return a >= b ? 1 : 0;
    case Opcode::slt: return a < b ? 1 : 0;
    default: throw Trap("not an ALU instruction");
  }
}

// One pixel's registers. Those never written hold NaN.
class Pixel {
 public:
  Pixel() {
    for (auto& file : files_) file.fill({NAN, NAN, NAN, NAN});
  }

  Vector& operator[](hw::Register reg) { return files_[static_cast<size_t>(reg.file)][reg.number]; }

  void load(const Shader& shader, const Primitive& primitive, float x, float y) {
    std::ranges::copy(shader.constants, &(*this)[{File::constant}]);
    const Primitive::Sample sample = primitive.at(x, y);
    const Vector position = {x, y, sample.depth, 1 / sample.w};
    for (uint8_t number = 0; const auto& [interpolation, channels] : shader.inputs) {
      const auto [w1, w2] =
          interpolation == hw::Interpolation::linear ? sample.linear : sample.perspective;
      for (unsigned c = 0; c < 4; ++c) {
        const Primitive::Component& plane = primitive.attributes[number][c];
        (*this)[{File::input, number}][c] =
            channels[c].kind == Kind::window_position
                ? position.at(channels[c].index)
                : std::bit_cast<float>(plane.a0) + w1 * plane.delta1 + w2 * plane.delta2;
      }
      ++number;
    }
  }

  void execute(const hw::Instruction& instruction) {
    std::array<Vector, 3> sources = {};
    for (unsigned i = 0; i < info(instruction.opcode).source_count; ++i)
      sources[i] = read(instruction.sources[i]);
    for (unsigned c = 0; c < 4; ++c) {
      if ((instruction.mask >> c & 1) == 0) continue;
      const float exact = compute(instruction.opcode, sources, c);
      const float result = std::fpclassify(exact) == FP_SUBNORMAL ? 0 : exact;
      (*this)[instruction.destination][c] =
          instruction.saturate ? std::fmin(std::fmax(result, 0.0F), 1.0F) : result;
    }
  }

 private:
  Vector read(const hw::Source& source) {
    const auto [x, y, z, w] = (*this)[source.reg];
    const float choices[] = {x, y, z, w, 0, 1};
    Vector value;
    for (unsigned c = 0; c < 4; ++c) {
      const float chosen = choices[static_cast<size_t>(source.selects[c])];
      value[c] = (source.negated >> c & 1) != 0 ? -chosen : chosen;
    }
    return value;
  }

  std::array<std::array<Vector, hw::limits.constants>, 7> files_;
};

using Quad = std::array<Pixel, 4>;

Vector coordinate_of(Vector given, Opcode opcode, const Surface& surface) {
  if (opcode == Opcode::texldp) {
    for (unsigned i = 0; i < 3; ++i) given[i] /= given[3];
  }
  if (surface.type == SurfaceType::cube) {
    const float major = std::max({std::abs(given[0]), std::abs(given[1]), std::abs(given[2])});
    for (unsigned i = 0; i < 3; ++i) given[i] /= major;
  }
  return given;
}

void sample_quad(Quad& quad, const hw::Instruction& instruction, const Texture& texture) {
  std::array<Vector, 4> at;
  for (unsigned p = 0; p < 4; ++p)
    at[p] = coordinate_of(quad[p][instruction.sources[0].reg], instruction.opcode, texture.surface);
  const bool has_z =
      texture.surface.type == SurfaceType::cube || texture.surface.type == SurfaceType::d3;
  const unsigned axes = has_z ? 3 : texture.surface.type == SurfaceType::d1 ? 1 : 2;
  SampleRequest request{.gradients = Gradients{}};
  for (unsigned i = 0; i < axes; ++i) {
    request.gradients->dx[i] = at[1][i] - at[0][i];
    request.gradients->dy[i] = at[2][i] - at[0][i];
  }
  for (unsigned p = 0; p < 4; ++p) {
    std::copy_n(at[p].begin(), axes, request.coordinates.begin());
    if (texture.compares) request.reference = at[p][2];
    if (instruction.opcode == Opcode::texldb) request.lod = at[p][3];
    quad[p][instruction.destination] = to_color(sample(texture.surface, texture.sampler, request));
  }
}

uint8_t channels_written(const hw::Program& program, File file) {
  uint8_t mask = 0;
  for (const hw::Instruction& instruction : program)
    mask |= instruction.destination.file == file ? instruction.mask : 0;
  return mask;
}

// The pixels that are still alive afterwards.
unsigned execute(const Shader& shader, Quad& quad, unsigned alive) {
  for (const hw::Instruction& instruction : shader.program) {
    if (instruction.opcode == Opcode::dcl || instruction.opcode == Opcode::nop) continue;
    if (is_alu(instruction.opcode)) {
      for (Pixel& pixel : quad) pixel.execute(instruction);
    } else if (instruction.opcode == Opcode::texkill) {
      for (unsigned p = 0; p < 4; ++p) {
        if (std::ranges::any_of(quad[p][instruction.sources[0].reg], [](float x) { return x < 0; }))
          alive &= ~(1U << p);
      }
    } else if (instruction.sampler < shader.textures.size()) {
      sample_quad(quad, instruction, shader.textures[instruction.sampler]);
    } else {
      throw Trap("a sampler has no texture");
    }
  }
  return alive;
}

}  // namespace

Shader::Shader(std::span<const uint8_t> packet) : program(hw::decode(packet)) {
  const std::vector<std::string> faults = hw::check(program, hw::PhaseRule::confirmed);
  if (!faults.empty()) throw Trap(faults[0]);
}

void set_attributes(Primitive& primitive, const Shader& shader,
                    const std::array<const hw::Vertex*, 3>& corners, const hw::Vertex& provoking) {
  const auto plane_of = [&](const hw::InputChannel& channel, bool is_flat) {
    const auto at = [&](unsigned corner) -> float {
      if (channel.kind == Kind::facing) return primitive.back_facing ? -1 : 1;
      // A point's two weights are its coordinates.
      if (channel.kind == Kind::point_coordinate) return corner == channel.index + 1 ? 1 : 0;
      const std::vector<float>& varyings = (is_flat ? provoking : *corners[corner]).varyings;
      const uint32_t place = primitive.back_facing ? channel.back_index : channel.index;
      return channel.kind == Kind::varying && place < varyings.size() ? varyings[place] : NAN;
    };
    const Primitive::Component flat{.a0 = std::bit_cast<uint32_t>(at(0))};
    return is_flat ? flat : Primitive::Component{at(1) - at(0), at(2) - at(0), flat.a0};
  };
  primitive.attributes.clear();
  for (const auto& [interpolation, channels] : shader.inputs) {
    auto& planes = primitive.attributes.emplace_back();
    for (unsigned c = 0; c < 4; ++c)
      planes[c] = plane_of(channels[c], interpolation == hw::Interpolation::flat);
  }
}

std::vector<PixelOutput> run_quad(const Shader& shader, const Primitive& primitive,
                                  Quads::Corner corner, unsigned lit) {
  if (shader.constants.size() > hw::limits.constants || shader.inputs.size() > hw::limits.inputs)
    throw Trap("there are too many constants or inputs");
  const Quads place{{corner}};
  Quad quad;
  for (unsigned p = 0; p < 4; ++p)
    quad[p].load(shader, primitive, float(place.x_of(p)) + 0.5F, float(place.y_of(p)) + 0.5F);
  const unsigned alive = execute(shader, quad, lit);
  const uint8_t unwritten = hw::all_channels & ~channels_written(shader.program, File::color);
  const bool has_depth = channels_written(shader.program, File::depth) != 0;
  std::vector<PixelOutput> outputs;
  for (uint8_t p = 0; p < 4; ++p) {
    if ((alive >> p & 1) == 0) continue;
    outputs.push_back(
        {.channel = p, .undefined = unwritten, .color = to_texel(quad[p][{File::color}])});
    if (has_depth) outputs.back().depth = quad[p][{File::depth}][3];
  }
  return outputs;
}

}  // namespace genslc::sim::i915
