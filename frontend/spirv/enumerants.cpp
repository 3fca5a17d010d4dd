#include "frontend/spirv/enumerants.h"

#include <fmt/core.h>
#include <spirv/unified1/spirv.h>

#include <algorithm>

#include "ir/error.h"

namespace genslc::frontend {
namespace {

using enum Enumerant::Support;

constexpr std::string_view a_promise = "a promise by the module, on which no code relies";
constexpr std::string_view a_cache_hint = "a hint: the driver chooses how a surface is cached";
constexpr std::string_view for_reflection = "only for reflection tools";
constexpr std::string_view lanes_rejoin =
    "a thread's lanes always rejoin at the end of a construct";
constexpr std::string_view whole_quads = "a thread always runs whole quads, with their helpers";
constexpr std::string_view one_interlock = "every interlock is ordered, and covers whole pixels";
constexpr std::string_view one_cache = "all threads write through one cache, which needs no flush";
constexpr std::string_view not_in_shaders = "no storage class of a shader is of this kind";

// Each list is in the order of its values.
// clang-format off
constexpr Enumerant capabilities[] = {
    {SpvCapabilityMatrix},
    {SpvCapabilityShader},
    {SpvCapabilityGeometry},
    {SpvCapabilityTessellation},
    {SpvCapabilityLinkage, refused_where_used},
    {SpvCapabilityFloat16},
    {SpvCapabilityFloat64},
    {SpvCapabilityInt64},
    {SpvCapabilityInt64Atomics},
    {SpvCapabilityGroups, refused_where_used},
    {SpvCapabilityAtomicStorage},
    {SpvCapabilityInt16},
    {SpvCapabilityTessellationPointSize},
    {SpvCapabilityGeometryPointSize},
    {SpvCapabilityImageGatherExtended},
    {SpvCapabilityStorageImageMultisample},
    {SpvCapabilityUniformBufferArrayDynamicIndexing},
    {SpvCapabilitySampledImageArrayDynamicIndexing},
    {SpvCapabilityStorageBufferArrayDynamicIndexing},
    {SpvCapabilityStorageImageArrayDynamicIndexing},
    {SpvCapabilityClipDistance},
    {SpvCapabilityCullDistance},
    {SpvCapabilityImageCubeArray},
    {SpvCapabilitySampleRateShading},
    {SpvCapabilityImageRect},
    {SpvCapabilitySampledRect},
    {SpvCapabilityInt8},
    {SpvCapabilityInputAttachment},
    {SpvCapabilitySparseResidency},
    {SpvCapabilityMinLod},
    {SpvCapabilitySampled1D},
    {SpvCapabilityImage1D},
    {SpvCapabilitySampledCubeArray},
    {SpvCapabilitySampledBuffer},
    {SpvCapabilityImageBuffer},
    {SpvCapabilityImageMSArray},
    {SpvCapabilityStorageImageExtendedFormats},
    {SpvCapabilityImageQuery},
    {SpvCapabilityDerivativeControl},
    {SpvCapabilityInterpolationFunction},
    {SpvCapabilityTransformFeedback},
    {SpvCapabilityGeometryStreams},
    {SpvCapabilityStorageImageReadWithoutFormat},
    {SpvCapabilityStorageImageWriteWithoutFormat},
    {SpvCapabilityMultiViewport},
    {SpvCapabilityGroupNonUniform},
    {SpvCapabilityGroupNonUniformVote},
    {SpvCapabilityGroupNonUniformArithmetic},
    {SpvCapabilityGroupNonUniformBallot},
    {SpvCapabilityGroupNonUniformShuffle},
    {SpvCapabilityGroupNonUniformShuffleRelative},
    {SpvCapabilityGroupNonUniformClustered},
    {SpvCapabilityGroupNonUniformQuad},
    {SpvCapabilityShaderLayer},
    {SpvCapabilityShaderViewportIndex},
    {SpvCapabilityUniformDecoration},
    {SpvCapabilityCoreBuiltinsARM, refused_where_used},
    {SpvCapabilityTileImageColorReadAccessEXT},
    {SpvCapabilityFragmentShadingRateKHR},
    {SpvCapabilitySubgroupBallotKHR},
    {SpvCapabilityDrawParameters},
    {SpvCapabilityWorkgroupMemoryExplicitLayoutKHR},
    {SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR},
    {SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR},
    {SpvCapabilitySubgroupVoteKHR},
    {SpvCapabilityStorageBuffer16BitAccess},
    {SpvCapabilityUniformAndStorageBuffer16BitAccess},
    {SpvCapabilityStoragePushConstant16},
    {SpvCapabilityStorageInputOutput16},
    {SpvCapabilityDeviceGroup},
    {SpvCapabilityMultiView},
    {SpvCapabilityVariablePointersStorageBuffer},
    {SpvCapabilityVariablePointers},
    {SpvCapabilityAtomicStorageOps},
    {SpvCapabilitySampleMaskPostDepthCoverage},
    {SpvCapabilityStorageBuffer8BitAccess},
    {SpvCapabilityUniformAndStorageBuffer8BitAccess},
    {SpvCapabilityStoragePushConstant8},
    {SpvCapabilityDenormPreserve},
    {SpvCapabilityDenormFlushToZero},
    {SpvCapabilitySignedZeroInfNanPreserve},
    {SpvCapabilityRoundingModeRTE},
    {SpvCapabilityRoundingModeRTZ},
    {SpvCapabilityRayQueryKHR, refused_where_used},
    {SpvCapabilityRayTraversalPrimitiveCullingKHR, refused_where_used},
    {SpvCapabilityRayTracingKHR, refused_where_used},
    {SpvCapabilityFloat16ImageAMD, refused_where_used},
    {SpvCapabilityImageGatherBiasLodAMD, refused_where_used},
    {SpvCapabilityFragmentMaskAMD, refused_where_used},
    {SpvCapabilityStencilExportEXT},
    {SpvCapabilityImageReadWriteLodAMD, refused_where_used},
    {SpvCapabilityInt64ImageEXT, refused_where_used},
    {SpvCapabilityShaderClockKHR},
    {SpvCapabilityQuadControlKHR},
    {SpvCapabilitySampleMaskOverrideCoverageNV, refused_where_used},
    {SpvCapabilityGeometryShaderPassthroughNV, refused_where_used},
    {SpvCapabilityShaderViewportIndexLayerEXT},
    {SpvCapabilityShaderViewportMaskNV, refused_where_used},
    {SpvCapabilityShaderStereoViewNV, refused_where_used},
    {SpvCapabilityPerViewAttributesNV, refused_where_used},
    {SpvCapabilityFragmentFullyCoveredEXT, refused_where_used},
    {SpvCapabilityMeshShadingNV, refused_where_used},
    {SpvCapabilityImageFootprintNV, refused_where_used},
    {SpvCapabilityMeshShadingEXT, refused_where_used},
    {SpvCapabilityFragmentBarycentricKHR, refused_where_used},
    {SpvCapabilityComputeDerivativeGroupQuadsNV},
    {SpvCapabilityFragmentDensityEXT, refused_where_used},
    {SpvCapabilityGroupNonUniformPartitionedNV, refused_where_used},
    {SpvCapabilityShaderNonUniform},
    {SpvCapabilityRuntimeDescriptorArray},
    {SpvCapabilityInputAttachmentArrayDynamicIndexing},
    {SpvCapabilityUniformTexelBufferArrayDynamicIndexing},
    {SpvCapabilityStorageTexelBufferArrayDynamicIndexing},
    {SpvCapabilityUniformBufferArrayNonUniformIndexing},
    {SpvCapabilitySampledImageArrayNonUniformIndexing},
    {SpvCapabilityStorageBufferArrayNonUniformIndexing},
    {SpvCapabilityStorageImageArrayNonUniformIndexing},
    {SpvCapabilityInputAttachmentArrayNonUniformIndexing},
    {SpvCapabilityUniformTexelBufferArrayNonUniformIndexing},
    {SpvCapabilityStorageTexelBufferArrayNonUniformIndexing},
    {SpvCapabilityRayTracingNV, refused_where_used},
    {SpvCapabilityRayTracingMotionBlurNV, refused_where_used},
    {SpvCapabilityVulkanMemoryModel},
    {SpvCapabilityVulkanMemoryModelDeviceScope},
    {SpvCapabilityPhysicalStorageBufferAddresses},
    {SpvCapabilityComputeDerivativeGroupLinearNV},
    {SpvCapabilityCooperativeMatrixNV, refused_where_used},
    {SpvCapabilityFragmentShaderSampleInterlockEXT},
    {SpvCapabilityFragmentShaderShadingRateInterlockEXT, refused_where_used},
    {SpvCapabilityShaderSMBuiltinsNV, refused_where_used},
    {SpvCapabilityFragmentShaderPixelInterlockEXT},
    {SpvCapabilityDemoteToHelperInvocation},
    {SpvCapabilityRayTracingOpacityMicromapEXT, refused_where_used},
    {SpvCapabilityShaderInvocationReorderNV, refused_where_used},
    {SpvCapabilityIntegerFunctions2INTEL},
    {SpvCapabilityAtomicFloat32MinMaxEXT},
    {SpvCapabilityAtomicFloat64MinMaxEXT},
    {SpvCapabilityAtomicFloat16MinMaxEXT, refused_where_used},
    {SpvCapabilityExpectAssumeKHR},
    {SpvCapabilityDotProductInputAll},
    {SpvCapabilityDotProductInput4x8Bit},
    {SpvCapabilityDotProductInput4x8BitPacked},
    {SpvCapabilityDotProduct},
    {SpvCapabilityRayCullMaskKHR, refused_where_used},
    {SpvCapabilityReplicatedCompositesEXT},
    {SpvCapabilityBitInstructions},
    {SpvCapabilityGroupNonUniformRotateKHR},
    {SpvCapabilityFloatControls2},
    {SpvCapabilityAtomicFloat32AddEXT},
    {SpvCapabilityAtomicFloat64AddEXT},
    {SpvCapabilityLongCompositesINTEL},
    {SpvCapabilityAtomicFloat16AddEXT, refused_where_used},
    {SpvCapabilityGroupUniformArithmeticKHR, refused_where_used},
};

constexpr Enumerant decorations[] = {
    {SpvDecorationRelaxedPrecision, no_effect, "full precision is always allowed"},
    {SpvDecorationSpecId},
    {SpvDecorationBlock},
    {SpvDecorationBufferBlock},
    {SpvDecorationRowMajor},
    {SpvDecorationColMajor, no_effect, "it is the default"},
    {SpvDecorationArrayStride},
    {SpvDecorationMatrixStride},
    {SpvDecorationGLSLShared, no_effect, "the layout is the compiler's choice, which is std140"},
    {SpvDecorationGLSLPacked, no_effect, "the layout is the compiler's choice, which is std140"},
    {SpvDecorationBuiltIn},
    {SpvDecorationNoPerspective},
    {SpvDecorationFlat},
    {SpvDecorationPatch},
    {SpvDecorationCentroid},
    {SpvDecorationSample},
    {SpvDecorationInvariant},
    {SpvDecorationRestrict},
    {SpvDecorationAliased},
    {SpvDecorationVolatile},
    {SpvDecorationCoherent},
    {SpvDecorationNonWritable},
    {SpvDecorationNonReadable, no_effect, a_promise},
    {SpvDecorationUniform, no_effect, a_promise},
    {SpvDecorationUniformId, no_effect, a_promise},
    {SpvDecorationStream},
    {SpvDecorationLocation},
    {SpvDecorationComponent},
    {SpvDecorationIndex},
    {SpvDecorationBinding},
    {SpvDecorationDescriptorSet},
    {SpvDecorationOffset},
    {SpvDecorationXfbBuffer},
    {SpvDecorationXfbStride},
    {SpvDecorationFPRoundingMode},
    {SpvDecorationFPFastMathMode},
    {SpvDecorationNoContraction},
    {SpvDecorationInputAttachmentIndex, no_effect, "an attachment is read through its descriptor"},
    {SpvDecorationNoSignedWrap, no_effect, a_promise},
    {SpvDecorationNoUnsignedWrap, no_effect, a_promise},
    {SpvDecorationExplicitInterpAMD, refused, "per-vertex fragment inputs"},
    {SpvDecorationPerVertexKHR, refused, "per-vertex fragment inputs"},
    {SpvDecorationNonUniform, no_effect, "any index that is not proved uniform may diverge"},
    {SpvDecorationRestrictPointer, no_effect, a_promise},
    {SpvDecorationAliasedPointer, no_effect, "any two addresses are taken to be aliased"},
    {SpvDecorationCounterBuffer, no_effect, for_reflection},
    {SpvDecorationUserSemantic, no_effect, for_reflection},
    {SpvDecorationUserTypeGOOGLE, no_effect, for_reflection},
};

constexpr Enumerant execution_modes[] = {
    {SpvExecutionModeInvocations},
    {SpvExecutionModeSpacingEqual},
    {SpvExecutionModeSpacingFractionalEven},
    {SpvExecutionModeSpacingFractionalOdd},
    {SpvExecutionModeVertexOrderCw},
    {SpvExecutionModeVertexOrderCcw},
    {SpvExecutionModePixelCenterInteger},
    {SpvExecutionModeOriginUpperLeft},
    {SpvExecutionModeOriginLowerLeft, no_effect, "only OpenGL has it, where it is the default"},
    {SpvExecutionModeEarlyFragmentTests},
    {SpvExecutionModePointMode},
    {SpvExecutionModeXfb},
    {SpvExecutionModeDepthReplacing, no_effect, "the store to FragDepth says as much"},
    {SpvExecutionModeDepthGreater},
    {SpvExecutionModeDepthLess},
    {SpvExecutionModeDepthUnchanged},
    {SpvExecutionModeLocalSize},
    {SpvExecutionModeInputPoints},
    {SpvExecutionModeInputLines},
    {SpvExecutionModeInputLinesAdjacency},
    {SpvExecutionModeTriangles},
    {SpvExecutionModeInputTrianglesAdjacency},
    {SpvExecutionModeQuads},
    {SpvExecutionModeIsolines},
    {SpvExecutionModeOutputVertices},
    {SpvExecutionModeOutputPoints},
    {SpvExecutionModeOutputLineStrip},
    {SpvExecutionModeOutputTriangleStrip},
    {SpvExecutionModeLocalSizeId},
    {SpvExecutionModeNonCoherentColorAttachmentReadEXT, no_effect, "every such read is coherent"},
    {SpvExecutionModeSubgroupUniformControlFlowKHR, no_effect, lanes_rejoin},
    {SpvExecutionModePostDepthCoverage},
    {SpvExecutionModeDenormPreserve},
    {SpvExecutionModeDenormFlushToZero},
    {SpvExecutionModeSignedZeroInfNanPreserve},
    {SpvExecutionModeRoundingModeRTE},
    {SpvExecutionModeRoundingModeRTZ},
    {SpvExecutionModeStencilRefReplacingEXT, no_effect, "the store to FragStencilRefEXT says as much"},
    {SpvExecutionModeQuadDerivativesKHR, no_effect, whole_quads},
    {SpvExecutionModeRequireFullQuadsKHR, no_effect, whole_quads},
    {SpvExecutionModeDerivativeGroupQuadsKHR},
    {SpvExecutionModeDerivativeGroupLinearKHR},
    {SpvExecutionModePixelInterlockOrderedEXT, no_effect, one_interlock},
    {SpvExecutionModePixelInterlockUnorderedEXT, no_effect, one_interlock},
    {SpvExecutionModeSampleInterlockOrderedEXT, no_effect, one_interlock},
    {SpvExecutionModeSampleInterlockUnorderedEXT, no_effect, one_interlock},
    {SpvExecutionModeMaximallyReconvergesKHR, no_effect, lanes_rejoin},
    {SpvExecutionModeFPFastMathDefault},
};

constexpr Enumerant memory_operands[] = {
    {SpvMemoryAccessVolatileMask},
    {SpvMemoryAccessAlignedMask},
    {SpvMemoryAccessNontemporalMask, no_effect, a_cache_hint},
    {SpvMemoryAccessMakePointerAvailableMask},
    {SpvMemoryAccessMakePointerVisibleMask},
    {SpvMemoryAccessNonPrivatePointerMask},
};

constexpr Enumerant image_operands[] = {
    {SpvImageOperandsBiasMask},
    {SpvImageOperandsLodMask},
    {SpvImageOperandsGradMask},
    {SpvImageOperandsConstOffsetMask},
    {SpvImageOperandsOffsetMask},
    {SpvImageOperandsConstOffsetsMask},
    {SpvImageOperandsSampleMask},
    {SpvImageOperandsMinLodMask},
    {SpvImageOperandsMakeTexelAvailableMask, no_effect, one_cache},
    {SpvImageOperandsMakeTexelVisibleMask},
    {SpvImageOperandsNonPrivateTexelMask, no_effect, "fences order every access to an image"},
    {SpvImageOperandsVolatileTexelMask},
    {SpvImageOperandsSignExtendMask},
    {SpvImageOperandsZeroExtendMask},
    {SpvImageOperandsNontemporalMask, no_effect, a_cache_hint},
    {SpvImageOperandsOffsetsMask},
};

constexpr Enumerant memory_semantics[] = {
    {SpvMemorySemanticsAcquireMask},
    {SpvMemorySemanticsReleaseMask},
    {SpvMemorySemanticsAcquireReleaseMask},
    {SpvMemorySemanticsSequentiallyConsistentMask},
    {SpvMemorySemanticsUniformMemoryMask},
    {SpvMemorySemanticsSubgroupMemoryMask, no_effect, not_in_shaders},
    {SpvMemorySemanticsWorkgroupMemoryMask},
    {SpvMemorySemanticsCrossWorkgroupMemoryMask, no_effect, not_in_shaders},
    {SpvMemorySemanticsAtomicCounterMemoryMask},
    {SpvMemorySemanticsImageMemoryMask},
    {SpvMemorySemanticsOutputMemoryMask},
    {SpvMemorySemanticsMakeAvailableMask, no_effect, one_cache},
    {SpvMemorySemanticsMakeVisibleMask, no_effect, "every fence makes later loads read memory anew"},
    {SpvMemorySemanticsVolatileMask, no_effect, "no atomic is ever removed or merged"},
};
// clang-format on

static_assert(std::ranges::is_sorted(capabilities, {}, &Enumerant::value) &&
              std::ranges::is_sorted(decorations, {}, &Enumerant::value) &&
              std::ranges::is_sorted(execution_modes, {}, &Enumerant::value) &&
              std::ranges::is_sorted(memory_operands, {}, &Enumerant::value) &&
              std::ranges::is_sorted(image_operands, {}, &Enumerant::value) &&
              std::ranges::is_sorted(memory_semantics, {}, &Enumerant::value));

struct Name {
  OperandKind kind;
  uint32_t value;
  const char* text;
};

// CMake takes these from spirv.h.
constexpr Name names[] = {
#include "enumerant_names.inc"
};

// Indexed by OperandKind.
constexpr std::string_view kind_names[] = {"capability",       "decoration",    "execution mode",
                                           "memory operand",   "image operand", "memory semantic",
                                           "addressing model", "memory model",  "storage class",
                                           "built-in",         "scope"};

const Enumerant* find(OperandKind kind, uint32_t value) {
  const std::span<const Enumerant> list = listed_enumerants(kind);
  const auto found = std::ranges::lower_bound(list, value, {}, &Enumerant::value);
  return found != list.end() && found->value == value ? &*found : nullptr;
}

const char* name_of(OperandKind kind, uint32_t value) {
  const auto* named = std::ranges::find_if(
      names, [&](const Name& name) { return name.kind == kind && name.value == value; });
  return named != std::end(names) ? named->text : nullptr;
}

}  // namespace

bool has_name(OperandKind kind, uint32_t value) { return name_of(kind, value) != nullptr; }

std::span<const Enumerant> listed_enumerants(OperandKind kind) {
  switch (kind) {
    case OperandKind::Capability: return capabilities;
    case OperandKind::Decoration: return decorations;
    case OperandKind::ExecutionMode: return execution_modes;
    case OperandKind::MemoryAccess: return memory_operands;
    case OperandKind::ImageOperands: return image_operands;
    case OperandKind::MemorySemantics: return memory_semantics;
    default: return {};
  }
}

bool is_accepted(OperandKind kind, uint32_t value) {
  const Enumerant* listed = find(kind, value);
  return listed != nullptr && listed->support != refused;
}

std::string describe_enumerant(OperandKind kind, uint32_t value) {
  const char* name = name_of(kind, value);
  std::string text = fmt::format("the SPIR-V {} {}", kind_names[static_cast<size_t>(kind)],
                                 name != nullptr ? name : std::to_string(value));
  const Enumerant* listed = find(kind, value);
  return listed != nullptr && listed->support == refused
             ? fmt::format("{} ({})", listed->note, text)
             : text;
}

void refuse(OperandKind kind, uint32_t value) {
  throw ir::Error::unsupported(describe_enumerant(kind, value));
}

void require_accepted_bits(OperandKind kind, uint32_t mask) {
  for (; mask != 0; mask &= mask - 1) {
    if (!is_accepted(kind, mask & -mask)) refuse(kind, mask & -mask);
  }
}

}  // namespace genslc::frontend
