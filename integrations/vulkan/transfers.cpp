// Copies, blits, clears and resolves. The CPU does them; no kernel is involved.

#include <cstring>

#include "integrations/vulkan/execution.h"

using namespace genslc;
using namespace genslc::vulkan;

namespace {

unsigned texel_bytes(const sim::Surface& surface) { return sim::info_of(surface.format).bytes; }

// Calls visit(y, z) for each row of a box.
void for_each_row(VkExtent3D extent, auto&& visit) {
  for (int z = 0; z < static_cast<int>(extent.depth); ++z) {
    for (int y = 0; y < static_cast<int>(extent.height); ++y) visit(y, z);
  }
}

uint8_t* row_of(const sim::Surface& surface, VkOffset3D corner, int y, int z, unsigned sample = 0) {
  return surface.address_of({corner.x, corner.y + y, corner.z + z, 0, sample},
                            texel_bytes(surface));
}

// Calls visit(range) for each aspect, since depth and stencil are separate planes in memory.
template <class Range>
void for_each_aspect(Range range, auto&& visit) {
  for (VkImageAspectFlags left = range.aspectMask; left != 0; left &= left - 1) {
    range.aspectMask = left & -left;
    visit(range);
  }
}

void copy_with_buffer(VkImage image, VkBuffer buffer, const VkBufferImageCopy& region,
                      bool to_image) {
  const sim::Surface surface = image->part(region.imageSubresource);
  const VkExtent3D extent{region.imageExtent.width, region.imageExtent.height,
                          region.imageExtent.depth * region.imageSubresource.layerCount};
  const size_t row_bytes = size_t{extent.width} * texel_bytes(surface);
  const size_t pitch =
      size_t{std::max(region.bufferRowLength, extent.width)} * texel_bytes(surface);
  const size_t rows = std::max(region.bufferImageHeight, extent.height);
  for_each_row(extent, [&](int y, int z) {
    uint8_t* texels = row_of(surface, region.imageOffset, y, z);
    uint8_t* bytes = buffer->bytes + region.bufferOffset + (z * rows + y) * pitch;
    std::memcpy(to_image ? texels : bytes, to_image ? bytes : texels, row_bytes);
  });
}

// Calls visit(from, to) for each aspect of a region between two images.
void for_each_plane(VkImage source, VkImage target, const auto& region, auto&& visit) {
  for_each_aspect(region.srcSubresource, [&](VkImageSubresourceLayers from) {
    VkImageSubresourceLayers to = region.dstSubresource;
    to.aspectMask = from.aspectMask;
    visit(source->part(from), target->part(to));
  });
}

VkExtent3D extent_with_layers(const auto& region) {
  return {region.extent.width, region.extent.height,
          std::max(region.extent.depth, region.srcSubresource.layerCount)};
}

void blit(sim::Surface from, const sim::Surface& to, const VkImageBlit& region, VkFilter filter) {
  const bool is_3d = from.type == sim::SurfaceType::d3;
  if (!is_3d) from.type = sim::SurfaceType::d2;
  from.is_array = !is_3d;
  sim::SamplerState sampler{static_cast<sim::Filter>(filter), static_cast<sim::Filter>(filter)};
  sampler.wrap.fill(sim::Wrap::clamp);
  const auto [s0, s1] = region.srcOffsets;
  const auto [d0, d1] = region.dstOffsets;
  const auto mapped = [](int at, int to_0, int to_1, int from_0, int from_1, uint32_t size) {
    return static_cast<float>((from_0 + (at + 0.5 - to_0) * (from_1 - from_0) / (to_1 - to_0)) /
                              size);
  };
  const int first_z = std::min(d0.z, d1.z);
  const int depth = std::abs(d1.z - d0.z) * static_cast<int>(region.dstSubresource.layerCount);
  for (int z = first_z; z < first_z + depth; ++z) {
    const float r = is_3d ? mapped(z, d0.z, d1.z, s0.z, s1.z, from.extent.depth)
                          : static_cast<float>(z - first_z);
    for (int y = std::min(d0.y, d1.y); y < std::max(d0.y, d1.y); ++y) {
      const float v = mapped(y, d0.y, d1.y, s0.y, s1.y, from.extent.height);
      for (int x = std::min(d0.x, d1.x); x < std::max(d0.x, d1.x); ++x) {
        const float u = mapped(x, d0.x, d1.x, s0.x, s1.x, from.extent.width);
        to.store({x, y, z}, sim::sample(from, sampler, {.coordinates = {u, v, r}}));
      }
    }
  }
}

void clear_image(VkCommandBuffer buffer, VkImage image, sim::Texel main, uint32_t stencil,
                 std::span<const VkImageSubresourceRange> ranges) {
  for (const VkImageSubresourceRange& range : ranges) {
    for_each_aspect(range, [&](VkImageSubresourceRange one) {
      const sim::Texel texel =
          one.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT ? sim::Texel{stencil & 0xFF} : main;
      const uint32_t end = one.baseMipLevel + image->part(one).levels;
      for (one.levelCount = 1; one.baseMipLevel < end; ++one.baseMipLevel) {
        buffer->record([texel, level = image->part(one)](Execution&) {
          fill(level, {{}, {level.extent.width, level.extent.height}}, 0, level.extent.depth,
               texel);
        });
      }
    });
  }
}

}  // namespace

void vulkan::fill(const sim::Surface& surface, VkRect2D area, uint32_t first_layer, uint32_t layers,
                  const sim::Texel& texel) {
  if (surface.type == sim::SurfaceType::null || area.extent.width == 0) return;
  const unsigned size = texel_bytes(surface);
  std::vector<uint8_t> row(size_t{size} * area.extent.width);
  for (size_t at = 0; at < row.size(); at += size)
    sim::info_of(surface.format).pack(texel, &row[at]);
  const VkOffset3D corner{area.offset.x, area.offset.y, static_cast<int32_t>(first_layer)};
  for_each_row({area.extent.width, area.extent.height, layers}, [&](int y, int z) {
    for (unsigned sample = 0; sample < surface.samples; ++sample)
      std::ranges::copy(row, row_of(surface, corner, y, z, sample));
  });
}

void vulkan::resolve(const sim::Surface& from, VkOffset3D from_offset, const sim::Surface& to,
                     VkOffset3D to_offset, VkExtent3D extent) {
  const bool is_integer = sim::info_of(from.format).is_integer();
  for_each_row(extent, [&](int y, int z) {
    for (int x = 0; x < static_cast<int>(extent.width); ++x) {
      sim::TexelPosition at{from_offset.x + x, from_offset.y + y, from_offset.z + z};
      const sim::Texel first = from.load(at);
      sim::Color mean = {};
      for (; !is_integer && at.sample < from.samples; ++at.sample) {
        const sim::Color color = sim::to_color(from.load(at));
        for (size_t c = 0; c < mean.size(); ++c)
          mean[c] += color[c] / static_cast<float>(from.samples);
      }
      to.store({to_offset.x + x, to_offset.y + y, to_offset.z + z},
               is_integer ? first : sim::to_texel(mean));
    }
  });
}

void vkCmdCopyBuffer(VkCommandBuffer buffer, VkBuffer source, VkBuffer target, uint32_t count,
                     const VkBufferCopy* regions) {
  for (const VkBufferCopy& region : std::span(regions, count)) {
    buffer->record([=](Execution&) {
      std::memmove(target->bytes + region.dstOffset, source->bytes + region.srcOffset, region.size);
    });
  }
}

void vkCmdUpdateBuffer(VkCommandBuffer buffer, VkBuffer target, VkDeviceSize offset,
                       VkDeviceSize size, const void* data) {
  buffer->record([=, bytes = copy_of(static_cast<const uint8_t*>(data), size)](Execution&) {
    std::ranges::copy(bytes, target->bytes + offset);
  });
}

void vkCmdFillBuffer(VkCommandBuffer buffer, VkBuffer target, VkDeviceSize offset,
                     VkDeviceSize size, uint32_t word) {
  buffer->record([word, bytes = target->part(offset, size)](Execution&) {
    for (size_t at = 0; at + 4 <= bytes.size(); at += 4) std::memcpy(&bytes[at], &word, 4);
  });
}

void vkCmdCopyBufferToImage(VkCommandBuffer buffer, VkBuffer source, VkImage target, VkImageLayout,
                            uint32_t count, const VkBufferImageCopy* regions) {
  for (const VkBufferImageCopy& region : std::span(regions, count))
    buffer->record([=](Execution&) { copy_with_buffer(target, source, region, true); });
}

void vkCmdCopyImageToBuffer(VkCommandBuffer buffer, VkImage source, VkImageLayout, VkBuffer target,
                            uint32_t count, const VkBufferImageCopy* regions) {
  for (const VkBufferImageCopy& region : std::span(regions, count))
    buffer->record([=](Execution&) { copy_with_buffer(source, target, region, false); });
}

void vkCmdCopyImage(VkCommandBuffer buffer, VkImage source, VkImageLayout, VkImage target,
                    VkImageLayout, uint32_t count, const VkImageCopy* regions) {
  for (const VkImageCopy& region : std::span(regions, count)) {
    for_each_plane(source, target, region, [&](const sim::Surface& from, const sim::Surface& to) {
      buffer->record([=](Execution&) {
        for_each_row(extent_with_layers(region), [&](int y, int z) {
          for (unsigned sample = 0; sample < from.samples; ++sample) {
            std::memmove(row_of(to, region.dstOffset, y, z, sample),
                         row_of(from, region.srcOffset, y, z, sample),
                         size_t{region.extent.width} * texel_bytes(from));
          }
        });
      });
    });
  }
}

void vkCmdBlitImage(VkCommandBuffer buffer, VkImage source, VkImageLayout, VkImage target,
                    VkImageLayout, uint32_t count, const VkImageBlit* regions, VkFilter filter) {
  for (const VkImageBlit& region : std::span(regions, count)) {
    for_each_plane(source, target, region, [&](const sim::Surface& from, const sim::Surface& to) {
      buffer->record([=](Execution&) { blit(from, to, region, filter); });
    });
  }
}

void vkCmdResolveImage(VkCommandBuffer buffer, VkImage source, VkImageLayout, VkImage target,
                       VkImageLayout, uint32_t count, const VkImageResolve* regions) {
  for (const VkImageResolve& region : std::span(regions, count)) {
    for_each_plane(source, target, region, [&](const sim::Surface& from, const sim::Surface& to) {
      buffer->record([=](Execution&) {
        resolve(from, region.srcOffset, to, region.dstOffset, extent_with_layers(region));
      });
    });
  }
}

void vkCmdClearColorImage(VkCommandBuffer buffer, VkImage image, VkImageLayout,
                          const VkClearColorValue* color, uint32_t count,
                          const VkImageSubresourceRange* ranges) {
  clear_image(buffer, image, std::to_array(color->uint32), 0, {ranges, count});
}

void vkCmdClearDepthStencilImage(VkCommandBuffer buffer, VkImage image, VkImageLayout,
                                 const VkClearDepthStencilValue* value, uint32_t count,
                                 const VkImageSubresourceRange* ranges) {
  clear_image(buffer, image, sim::to_texel({value->depth}), value->stencil, {ranges, count});
}
