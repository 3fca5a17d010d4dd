// Presenting to an X11 window, by sending it the pixels. The loader makes the surface.

#include "integrations/vulkan/objects.h"

using namespace genslc;
using namespace genslc::vulkan;

struct VkSwapchainKHR_T {
  struct Image {
    VkImage_T image;
    std::vector<uint8_t> bytes;
    bool is_acquired = false;
  };

  xcb_connection_t* connection;
  xcb_window_t window;
  xcb_gcontext_t context;
  std::vector<Image> images;
};

namespace {

constexpr VkSurfaceFormatKHR surface_formats[] = {{VK_FORMAT_B8G8R8A8_UNORM},
                                                  {VK_FORMAT_B8G8R8A8_SRGB}};
constexpr VkPresentModeKHR present_modes[] = {VK_PRESENT_MODE_FIFO_KHR,
                                              VK_PRESENT_MODE_IMMEDIATE_KHR};

const VkIcdSurfaceXcb& window_of(VkSurfaceKHR surface) {
  return *reinterpret_cast<VkIcdSurfaceXcb*>(surface);
}

// Nothing if the window is gone.
std::optional<xcb_get_geometry_reply_t> geometry_of(xcb_connection_t* connection,
                                                    xcb_window_t window) {
  xcb_generic_error_t* error = nullptr;
  const std::unique_ptr<xcb_get_geometry_reply_t, decltype(&std::free)> reply(
      xcb_get_geometry_reply(connection, xcb_get_geometry(connection, window), &error), std::free);
  std::free(error);
  return reply ? std::optional(*reply) : std::nullopt;
}

VkResult show(const VkSwapchainKHR_T& chain, const sim::Surface& image) {
  const auto geometry = geometry_of(chain.connection, chain.window);
  if (!geometry) return VK_ERROR_SURFACE_LOST_KHR;
  const auto [width, height, depth] = image.extent;
  const size_t room = size_t{4} * xcb_get_maximum_request_length(chain.connection) -
                      2 * sizeof(xcb_put_image_request_t);
  const auto rows_at_once = static_cast<uint32_t>(room / image.row_pitch);
  for (uint32_t y = 0; y < height; y += rows_at_once) {
    const uint32_t rows = std::min(rows_at_once, height - y);
    xcb_put_image(chain.connection, XCB_IMAGE_FORMAT_Z_PIXMAP, chain.window, chain.context, width,
                  rows, 0, static_cast<int16_t>(y), 0, geometry->depth, rows * image.row_pitch,
                  &image.memory[size_t{y} * image.row_pitch]);
  }
  // This round trip waits until the X server has drawn the image.
  std::free(
      xcb_get_input_focus_reply(chain.connection, xcb_get_input_focus(chain.connection), nullptr));
  return geometry->width == width && geometry->height == height ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
}

}  // namespace

VkBool32 vkGetPhysicalDeviceXcbPresentationSupportKHR(VkPhysicalDevice, uint32_t, xcb_connection_t*,
                                                      xcb_visualid_t) {
  return VK_TRUE;
}

VkResult vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice, uint32_t, VkSurfaceKHR surface,
                                              VkBool32* is_supported) {
  const VkIcdSurfaceXcb& target = window_of(surface);
  const auto geometry = target.base.platform == VK_ICD_WSI_PLATFORM_XCB
                            ? geometry_of(target.connection, target.window)
                            : std::nullopt;
  *is_supported = geometry && (geometry->depth == 24 || geometry->depth == 32);
  return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice, VkSurfaceKHR surface,
                                                   VkSurfaceCapabilitiesKHR* capabilities) {
  const auto geometry = geometry_of(window_of(surface).connection, window_of(surface).window);
  if (!geometry) return VK_ERROR_SURFACE_LOST_KHR;
  const VkExtent2D extent{geometry->width, geometry->height};
  *capabilities = {
      .minImageCount = 2,
      .currentExtent = extent,
      .minImageExtent = extent,
      .maxImageExtent = extent,
      .maxImageArrayLayers = 1,
      .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
      .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
      .supportedCompositeAlpha =
          VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR,
      .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                             VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                             VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT};
  return VK_SUCCESS;
}

VkResult vkGetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice, VkSurfaceKHR, uint32_t* count,
                                              VkSurfaceFormatKHR* list) {
  return enumerate(surface_formats, count, list);
}

VkResult vkGetPhysicalDeviceSurfacePresentModesKHR(VkPhysicalDevice, VkSurfaceKHR, uint32_t* count,
                                                   VkPresentModeKHR* list) {
  return enumerate(present_modes, count, list);
}

VkResult vkGetPhysicalDevicePresentRectanglesKHR(VkPhysicalDevice gpu, VkSurfaceKHR surface,
                                                 uint32_t* count, VkRect2D* list) {
  VkSurfaceCapabilitiesKHR capabilities{};
  vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu, surface, &capabilities);
  return enumerate(std::array{VkRect2D{{}, capabilities.currentExtent}}, count, list);
}

VkResult vkGetDeviceGroupPresentCapabilitiesKHR(VkDevice,
                                                VkDeviceGroupPresentCapabilitiesKHR* own) {
  *own = {own->sType, own->pNext, {1}, VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR};
  return VK_SUCCESS;
}

VkResult vkGetDeviceGroupSurfacePresentModesKHR(VkDevice, VkSurfaceKHR,
                                                VkDeviceGroupPresentModeFlagsKHR* modes) {
  *modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
  return VK_SUCCESS;
}

VkResult vkCreateSwapchainKHR(VkDevice, const VkSwapchainCreateInfoKHR* info,
                              const VkAllocationCallbacks*, VkSwapchainKHR* swapchain) {
  const VkIcdSurfaceXcb& target = window_of(info->surface);
  VkSwapchainKHR_T& chain =
      *(*swapchain = new VkSwapchainKHR_T{target.connection, target.window,
                                          xcb_generate_id(target.connection)});
  xcb_create_gc(chain.connection, chain.context, chain.window, 0, nullptr);
  const VkImage_T blank({.imageType = VK_IMAGE_TYPE_2D,
                         .format = info->imageFormat,
                         .extent = {info->imageExtent.width, info->imageExtent.height, 1},
                         .mipLevels = 1,
                         .arrayLayers = 1,
                         .samples = VK_SAMPLE_COUNT_1_BIT});
  chain.images.resize(info->minImageCount, {blank, std::vector<uint8_t>(blank.size)});
  for (VkSwapchainKHR_T::Image& one : chain.images) one.image.bind(one.bytes.data());
  return VK_SUCCESS;
}

void vkDestroySwapchainKHR(VkDevice, VkSwapchainKHR chain, const VkAllocationCallbacks*) {
  if (chain != nullptr) xcb_free_gc(chain->connection, chain->context);
  delete chain;
}

VkResult vkGetSwapchainImagesKHR(VkDevice, VkSwapchainKHR chain, uint32_t* count, VkImage* list) {
  return enumerate(chain->images.size(), count, list,
                   [&](VkImage& image, size_t i) { image = &chain->images[i].image; });
}

// Presenting is synchronous, so an image is busy only while the application holds it.
VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR chain, uint64_t timeout,
                               VkSemaphore semaphore, VkFence fence, uint32_t* index) {
  const std::scoped_lock lock(device->mutex);
  const auto free = std::ranges::find(chain->images, false, &VkSwapchainKHR_T::Image::is_acquired);
  if (free == chain->images.end()) return timeout == 0 ? VK_NOT_READY : VK_TIMEOUT;
  free->is_acquired = true;
  *index = free - chain->images.begin();
  if (semaphore != nullptr) semaphore->value = 1;
  if (fence != nullptr) fence->is_set = true;
  return VK_SUCCESS;
}

VkResult vkAcquireNextImage2KHR(VkDevice device, const VkAcquireNextImageInfoKHR* info,
                                uint32_t* index) {
  return vkAcquireNextImageKHR(device, info->swapchain, info->timeout, info->semaphore, info->fence,
                               index);
}

VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR* info) {
  Submission waiting;
  for (VkSemaphore semaphore : std::span(info->pWaitSemaphores, info->waitSemaphoreCount))
    waiting.waits.push_back({semaphore, 1});
  VkResult worst = submit(queue->device, std::move(waiting));
  const std::scoped_lock lock(queue->device->mutex);
  for (uint32_t i = 0; i < info->swapchainCount; ++i) {
    VkSwapchainKHR_T::Image& shown = info->pSwapchains[i]->images[info->pImageIndices[i]];
    const VkResult result = show(*info->pSwapchains[i], shown.image.main);
    shown.is_acquired = false;
    if (info->pResults != nullptr) info->pResults[i] = result;
    if (worst >= VK_SUCCESS && result != VK_SUCCESS) worst = result;
  }
  return worst;
}
