// Lets the drivers draw in windows on any X server, Xvfb included. The OpenGL drivers need DRI3,
// with which the server reads their buffers in place. No server can read the mock's buffers, so
// this file replaces the client's side of DRI3 1.2: a shared pixmap is an ordinary one, which is
// filled from its buffer whenever a request is about to read it.
#include <dlfcn.h>
#include <unistd.h>
#include <xcb/xcb.h>
#include <xcb/xcbext.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "integrations/mock-gpu/node/memory.h"
#include "integrations/mock-gpu/node/sharing.h"

#define EXPORT extern "C" __attribute__((visibility("default")))
// The library's own function. The node is preloaded into programs without X11 too, so it does not
// link to these libraries.
#define REAL_IN(library, name, Type) \
  reinterpret_cast<Type*>(dlsym(dlopen(library, RTLD_LAZY), name))
#define XCB(function) REAL_IN("libxcb.so.1", #function, decltype(function))

namespace {

// The server is asked about an extension that DRI3 needs anyway, in place of DRI3 itself.
constexpr std::string_view replaced_extension = "DRI3", stand_in = "Present";

// The replies to DRI3's QueryVersion, Open and GetSupportedModifiers.
struct VersionReply {
  xcb_generic_reply_t header;
  uint32_t major, minor;
};
struct OpenReply {
  uint8_t response_type, descriptor_count;
  uint8_t unused[30];
  int descriptor;
};

struct ModifiersReply {
  xcb_generic_reply_t header;
  uint32_t window_count, screen_count;
  uint8_t unused[16];
  uint64_t screen_modifier;  // The only one offered is zero, which means linear.
};

struct SharedPixmap {
  mock::SharedImage image;
  uint16_t width, height;
  uint8_t depth;
};

class SharedPixmaps {
 public:
  void set(xcb_connection_t* connection, xcb_pixmap_t id, std::optional<SharedPixmap> pixmap) {
    const std::lock_guard lock(mutex_);
    pixmaps_.erase({connection, id});
    if (pixmap) pixmaps_[{connection, id}] = *pixmap;
  }
  std::optional<SharedPixmap> find(xcb_connection_t* connection, xcb_drawable_t id) {
    const std::lock_guard lock(mutex_);
    const auto found = pixmaps_.find({connection, id});
    return found == pixmaps_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<xcb_connection_t*, xcb_pixmap_t>, SharedPixmap> pixmaps_;
};

// Never destroyed: drivers still free pixmaps while the process exits.
SharedPixmaps& shared_pixmaps() {
  static SharedPixmaps& instance = *new SharedPixmaps;
  return instance;
}

void complain(const char* problem) { std::fprintf(stderr, "i915 mock: %s\n", problem); }

// The caller frees it.
template <class Reply>
Reply* new_reply(const Reply& contents, xcb_generic_error_t** error) {
  if (error) *error = nullptr;
  return new (std::malloc(sizeof(Reply))) Reply(contents);
}

// The Vulkan drivers can send their pictures to the server themselves. Without shared memory they
// then wait for no events, which never come if a slow frame is presented after its window has gone.
[[gnu::constructor]] void choose_plain_presentation() {
  setenv("MESA_VK_WSI_DEBUG", "sw,noshm", 0);
}

void send_to_server(xcb_connection_t* connection, xcb_drawable_t id) {
  const std::optional<SharedPixmap> pixmap = shared_pixmaps().find(connection, id);
  if (!pixmap) return;
  const size_t row_bytes = pixmap->image.row_bytes;
  std::vector<uint8_t> rows(row_bytes * pixmap->height);
  if (!read_rows(pixmap->image, rows)) return complain("a pixmap has lost its buffer");
  const xcb_gcontext_t context = XCB(xcb_generate_id)(connection);
  XCB(xcb_create_gc)(connection, context, id, 0, nullptr);
  constexpr size_t request_bytes = 1 << 17;  // Well below the protocol's limit.
  const size_t step = std::max<size_t>(request_bytes / row_bytes, 1);
  for (size_t top = 0; top < pixmap->height; top += step) {
    const size_t count = std::min(step, pixmap->height - top);
    XCB(xcb_put_image)(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, id, context, pixmap->width, count, 0,
                       top, 0, pixmap->depth, count * row_bytes, &rows[top * row_bytes]);
  }
  XCB(xcb_free_gc)(connection, context);
}

void fetch_from_server(xcb_connection_t* connection, xcb_drawable_t id) {
  const std::optional<SharedPixmap> pixmap = shared_pixmaps().find(connection, id);
  if (!pixmap) return;
  const xcb_get_image_cookie_t cookie = XCB(xcb_get_image)(
      connection, XCB_IMAGE_FORMAT_Z_PIXMAP, id, 0, 0, pixmap->width, pixmap->height, ~0u);
  xcb_get_image_reply_t* reply = XCB(xcb_get_image_reply)(connection, cookie, nullptr);
  if (!reply || !write_rows(pixmap->image, {XCB(xcb_get_image_data)(reply), reply->length * 4}))
    complain("a pixmap could not be copied to its buffer");
  std::free(reply);
}

}  // namespace

EXPORT const xcb_query_extension_reply_t* xcb_get_extension_data(xcb_connection_t* connection,
                                                                 xcb_extension_t* extension) {
  static const auto real = XCB(xcb_get_extension_data);
  static xcb_extension_t other{stand_in.data(), 0};
  return real(connection, extension->name == replaced_extension ? &other : extension);
}

// All cookies have the same layout. Those of requests that are never sent are never used.
EXPORT xcb_void_cookie_t xcb_dri3_query_version(xcb_connection_t*, uint32_t, uint32_t) {
  return {};
}

EXPORT VersionReply* xcb_dri3_query_version_reply(xcb_connection_t*, xcb_void_cookie_t,
                                                  xcb_generic_error_t** error) {
  return new_reply(VersionReply{.major = 1, .minor = 2}, error);
}

EXPORT xcb_void_cookie_t xcb_dri3_open(xcb_connection_t*, xcb_drawable_t, uint32_t) { return {}; }

EXPORT OpenReply* xcb_dri3_open_reply(xcb_connection_t*, xcb_void_cookie_t,
                                      xcb_generic_error_t** error) {
  return new_reply(OpenReply{.descriptor_count = 1, .descriptor = mock::open_node(true)}, error);
}

EXPORT int* xcb_dri3_open_reply_fds(xcb_connection_t*, OpenReply* reply) {
  return &reply->descriptor;
}

EXPORT xcb_void_cookie_t xcb_dri3_get_supported_modifiers(xcb_connection_t*, xcb_window_t, uint8_t,
                                                          uint8_t) {
  return {};
}

EXPORT ModifiersReply* xcb_dri3_get_supported_modifiers_reply(xcb_connection_t*, xcb_void_cookie_t,
                                                              xcb_generic_error_t** error) {
  return new_reply(ModifiersReply{.screen_count = 1}, error);
}

EXPORT xcb_void_cookie_t xcb_dri3_buffers_from_pixmap(xcb_connection_t*, xcb_pixmap_t) {
  return {};
}

EXPORT xcb_void_cookie_t xcb_dri3_buffer_from_pixmap(xcb_connection_t*, xcb_pixmap_t) { return {}; }

EXPORT void* xcb_dri3_buffer_from_pixmap_reply(xcb_connection_t*, xcb_void_cookie_t,
                                               xcb_generic_error_t** error) {
  complain("the server's own pixmaps cannot be shared");
  if (error) *error = nullptr;
  return nullptr;
}

EXPORT void* xcb_dri3_buffers_from_pixmap_reply(xcb_connection_t* connection,
                                                xcb_void_cookie_t cookie,
                                                xcb_generic_error_t** error) {
  return xcb_dri3_buffer_from_pixmap_reply(connection, cookie, error);
}

EXPORT xcb_void_cookie_t xcb_dri3_pixmap_from_buffer_checked(
    xcb_connection_t* connection, xcb_pixmap_t id, xcb_drawable_t drawable, uint32_t /*size*/,
    uint16_t width, uint16_t height, uint16_t stride, uint8_t depth, uint8_t pixel_bits, int fd) {
  const uint32_t row_bytes = (width * pixel_bits + 31) / 32 * 4;
  shared_pixmaps().set(
      connection, id,
      SharedPixmap{{mock::exported_buffer(fd), stride, row_bytes}, width, height, depth});
  close(fd);
  return XCB(xcb_create_pixmap_checked)(connection, depth, id, drawable, width, height);
}

// The unnamed parameters describe further planes, which a linear image does not have.
EXPORT xcb_void_cookie_t xcb_dri3_pixmap_from_buffers_checked(
    xcb_connection_t* connection, xcb_pixmap_t id, xcb_window_t window, uint8_t planes,
    uint16_t width, uint16_t height, uint32_t stride, uint32_t offset, uint32_t, uint32_t, uint32_t,
    uint32_t, uint32_t, uint32_t, uint8_t depth, uint8_t pixel_bits, uint64_t /*modifier*/,
    const int* fds) {
  if (planes != 1 || offset != 0 || stride > UINT16_MAX)
    complain("a window's buffer has a layout that is not supported");
  return xcb_dri3_pixmap_from_buffer_checked(connection, id, window, 0, width, height, stride,
                                             depth, pixel_bits, fds[0]);
}

EXPORT xcb_void_cookie_t xcb_free_pixmap(xcb_connection_t* connection, xcb_pixmap_t id) {
  shared_pixmaps().set(connection, id, std::nullopt);
  return XCB(xcb_free_pixmap)(connection, id);
}

// The server gets a fence of its own, which the client cannot see.
EXPORT xcb_void_cookie_t xcb_dri3_fence_from_fd_checked(xcb_connection_t* connection,
                                                        xcb_drawable_t drawable, uint32_t fence,
                                                        uint8_t is_triggered, int fd) {
  using CreateFence = xcb_void_cookie_t(xcb_connection_t*, xcb_drawable_t, uint32_t, uint8_t);
  close(fd);
  return REAL_IN("libxcb-sync.so.1", "xcb_sync_create_fence_checked", CreateFence)(
      connection, drawable, fence, is_triggered);
}

// The server never touches a buffer, so there is nothing to wait for.
EXPORT int xshmfence_await(void*) { return 0; }

EXPORT xcb_void_cookie_t xcb_copy_area_checked(xcb_connection_t* connection, xcb_drawable_t from,
                                               xcb_drawable_t to, xcb_gcontext_t context,
                                               int16_t from_x, int16_t from_y, int16_t to_x,
                                               int16_t to_y, uint16_t width, uint16_t height) {
  send_to_server(connection, from);
  send_to_server(connection, to);  // The copy may cover only part of it.
  const xcb_void_cookie_t cookie = XCB(xcb_copy_area_checked)(connection, from, to, context, from_x,
                                                              from_y, to_x, to_y, width, height);
  fetch_from_server(connection, to);
  return cookie;
}

EXPORT xcb_void_cookie_t xcb_present_pixmap(xcb_connection_t* connection, xcb_window_t window,
                                            xcb_pixmap_t pixmap, uint32_t serial, uint32_t valid,
                                            uint32_t update, int16_t x, int16_t y, uint32_t crtc,
                                            uint32_t wait_fence, uint32_t idle_fence,
                                            uint32_t options, uint64_t frame, uint64_t divisor,
                                            uint64_t remainder, uint32_t notify_count,
                                            const void* notifies) {
  send_to_server(connection, pixmap);
  return REAL_IN("libxcb-present.so.0", "xcb_present_pixmap", decltype(xcb_present_pixmap))(
      connection, window, pixmap, serial, valid, update, x, y, crtc, wait_fence, idle_fence,
      options, frame, divisor, remainder, notify_count, notifies);
}
