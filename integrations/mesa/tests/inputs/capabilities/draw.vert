#version 460
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_EXT_device_group : require
#extension GL_EXT_multiview : require
#extension GL_EXT_spirv_intrinsics : require
// ShaderViewportIndexLayerEXT is the name of this feature before SPIR-V 1.5.
spirv_instruction(extensions = ["SPV_EXT_shader_viewport_index_layer"], capabilities = [5254], id = 83) int copy_of(int x);
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1], gl_CullDistance[1]; };

void main() {
  gl_Position = vec4(gl_BaseVertex, gl_DeviceIndex, gl_ViewIndex, 1);
  gl_ClipDistance[0] = gl_CullDistance[0] = gl_VertexIndex;
  gl_Layer = gl_ViewportIndex = copy_of(gl_InstanceIndex);
}
