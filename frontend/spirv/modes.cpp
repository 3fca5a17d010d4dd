#include "frontend/spirv/modes.h"

#include <fmt/core.h>

#include "frontend/spirv/enumerants.h"

namespace genslc::frontend {
namespace {

using ir::Primitive;
using ir::Spacing;

constexpr uint64_t max_workgroup_invocations = 1U << 16;
constexpr uint32_t max_patch_vertices = 32;
constexpr uint32_t max_emitted_vertices = 256;
constexpr uint32_t max_geometry_invocations = 32;

uint32_t at_most(uint32_t count, uint32_t limit, std::string_view what) {
  if (count > limit) throw ir::Error::over_limit(fmt::format("more than {} {}", limit, what));
  return count;
}

class ModeReader {
 public:
  explicit ModeReader(Context& context) : c_(context), modes_(context.shader.interface.modes) {}

  FragCoordConvention run(Id function) {
    for (const Instruction inst : c_.module.execution_modes()) {
      if (inst[1] == function) read(inst);
    }
    const Id constant = c_.module.workgroup_size_constant();
    if (constant != no_id && modes_.stage == ir::Stage::compute) {
      const Value size = c_.values[constant];
      require(c_.b.type_of(size) == ir::Type::i32.vector(3), "a bad workgroup size");
      set_workgroup_size([&](unsigned i) { return c_.b[c_.b.extract(size, i)].bits(); });
    }
    require(!is_geometry() || (modes_.input_vertices != 0 && modes_.invocations != 0 &&
                               modes_.primitive != Primitive::unknown),
            "a geometry shader lacks its primitives or invocations");
    if (modes_.has_quads && modes_.workgroup_invocations() % 4 != 0)
      throw ir::Error::invalid("derivatives need a workgroup of whole quads");
    c_.b.set_float_controls(modes_.floats);
    return convention_;
  }

 private:
  bool is_geometry() const { return modes_.stage == ir::Stage::geometry; }

  void read(Instruction inst) {
    switch (inst[2]) {
      case SpvExecutionModeLocalSize:
        return set_workgroup_size([&](unsigned i) { return inst[3 + i]; });
      case SpvExecutionModeLocalSizeId:
        return set_workgroup_size([&](unsigned i) { return c_.values.constant(inst[3 + i]); });
      case SpvExecutionModeOriginUpperLeft: convention_.flipped = c_.options.opengl; return;
      case SpvExecutionModePixelCenterInteger: convention_.integer_centre = true; return;
      case SpvExecutionModeEarlyFragmentTests: modes_.early_fragment_tests = true; return;
      case SpvExecutionModeDepthGreater: modes_.depth_layout = ir::DepthLayout::greater; return;
      case SpvExecutionModeDepthLess: modes_.depth_layout = ir::DepthLayout::less; return;
      case SpvExecutionModeDepthUnchanged: modes_.depth_layout = ir::DepthLayout::unchanged; return;
      case SpvExecutionModePostDepthCoverage:
        modes_.post_depth_coverage = modes_.early_fragment_tests = true;
        return;
      case SpvExecutionModeXfb: c_.captures_outputs = true; return;
      case SpvExecutionModeDerivativeGroupQuadsKHR: c_.has_square_quads = true; [[fallthrough]];
      case SpvExecutionModeDerivativeGroupLinearKHR: modes_.has_quads = true; return;
      default: return read_float_mode(inst);
    }
  }

  void read_float_mode(Instruction inst) {
    ir::FloatControls& floats = modes_.floats;
    const auto size = [&] {
      require(inst[3] == 16 || inst[3] == 32 || inst[3] == 64, "no float has this width");
      return static_cast<uint8_t>(inst[3] / 16);
    };
    switch (inst[2]) {
      case SpvExecutionModeDenormPreserve: floats.keeps_denormals |= size(); return;
      case SpvExecutionModeDenormFlushToZero: floats.flushes_denormals |= size(); return;
      case SpvExecutionModeSignedZeroInfNanPreserve: floats.keeps_specials |= size(); return;
      case SpvExecutionModeRoundingModeRTZ: floats.rounds_to_zero |= size(); return;
      case SpvExecutionModeRoundingModeRTE: c_.rounds_halves_exactly |= inst[3] == 16; return;
      case SpvExecutionModeFPFastMathDefault: {
        constexpr uint32_t reorders =
            SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask;
        const auto flags = static_cast<uint32_t>(c_.values.constant(inst[4]));
        if (!allows_everything(flags)) floats.keeps_specials |= size_bit(c_.types.numeric(inst[3]));
        c_.is_all_exact |= (flags & reorders) != reorders;
        return;
      }
      default: return read_primitive_mode(inst);
    }
  }

  void read_primitive_mode(Instruction inst) {
    switch (inst[2]) {
      case SpvExecutionModeInvocations:
        modes_.invocations = at_most(inst[3], max_geometry_invocations, "geometry invocations");
        return;
      case SpvExecutionModeOutputVertices:
        modes_.output_vertices = at_most(
            inst[3], is_geometry() ? max_emitted_vertices : max_patch_vertices, "output vertices");
        return;
      case SpvExecutionModeInputPoints: modes_.input_vertices = 1; return;
      case SpvExecutionModeInputLines: modes_.input_vertices = 2; return;
      case SpvExecutionModeInputLinesAdjacency: modes_.input_vertices = 4; return;
      case SpvExecutionModeInputTrianglesAdjacency: modes_.input_vertices = 6; return;
      case SpvExecutionModeTriangles:
        if (is_geometry()) {
          modes_.input_vertices = 3;
          return;
        }
        [[fallthrough]];
      case SpvExecutionModeOutputTriangleStrip: modes_.primitive = Primitive::triangles; return;
      case SpvExecutionModeOutputPoints: modes_.primitive = Primitive::points; return;
      case SpvExecutionModeIsolines:
      case SpvExecutionModeOutputLineStrip: modes_.primitive = Primitive::lines; return;
      case SpvExecutionModeQuads: modes_.primitive = Primitive::quads; return;
      case SpvExecutionModeSpacingEqual: modes_.spacing = Spacing::equal; return;
      case SpvExecutionModeSpacingFractionalOdd: modes_.spacing = Spacing::fractional_odd; return;
      case SpvExecutionModeSpacingFractionalEven: modes_.spacing = Spacing::fractional_even; return;
      case SpvExecutionModeVertexOrderCw: return set_winding(true);
      case SpvExecutionModeVertexOrderCcw: return set_winding(false);
      case SpvExecutionModePointMode: modes_.point_mode = true; return;
      default:
        if (!is_accepted(OperandKind::ExecutionMode, inst[2]))
          refuse(OperandKind::ExecutionMode, inst[2]);
    }
  }

  // OpenGL's tessellation domain has its origin at the lower left, which reverses the winding.
  void set_winding(bool clockwise) {
    modes_.winding =
        clockwise != c_.options.opengl ? ir::Winding::clockwise : ir::Winding::counter_clockwise;
  }

  void set_workgroup_size(auto&& size_along) {
    uint64_t invocations = 1;
    for (unsigned i = 0; i < 3; ++i) {
      modes_.workgroup_size[i] = static_cast<uint32_t>(size_along(i));
      invocations *= modes_.workgroup_size[i];
      if (invocations == 0) throw ir::Error::invalid("the workgroup is empty");
      if (invocations > max_workgroup_invocations) {
        throw ir::Error::over_limit("the workgroup is too large");
      }
    }
  }

  Context& c_;
  ir::Modes& modes_;
  FragCoordConvention convention_;
};

}  // namespace

FragCoordConvention read_execution_modes(Context& context, Id function) {
  return ModeReader(context).run(function);
}

}  // namespace genslc::frontend
