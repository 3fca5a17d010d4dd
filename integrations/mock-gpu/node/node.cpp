// Makes the render node appear: replaces the libc calls that reach it, and the libdrm calls
// that would otherwise look for it in sysfs.
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <xf86drm.h>

#include <cerrno>
#include <cstdarg>

#include "integrations/mock-gpu/node/driver.h"
#include "integrations/mock-gpu/node/memory.h"
#include "integrations/mock-gpu/node/target.h"

#define EXPORT extern "C" __attribute__((visibility("default")))
#define REAL(function) reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

namespace {

constexpr char node_path[] = "/dev/dri/renderD128";

bool is_node_path(const char* path) { return std::strcmp(path, node_path) == 0; }

int open_path(const char* path, int flags, va_list rest) {
  if (is_node_path(path)) return mock::open_node(flags & O_CLOEXEC);
  const bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
  return openat(AT_FDCWD, path, flags, has_mode ? va_arg(rest, mode_t) : 0);
}

template <typename Stat>
int describe_node(Stat* status) {
  *status = {};
  status->st_mode = S_IFCHR | 0666;
  status->st_rdev = makedev(226, 128);
  return 0;
}

// One allocation, as drmFreeDevice expects.
drmDevicePtr new_device() {
  struct Block {
    drmDevice device;
    char* nodes[DRM_NODE_MAX];
    drmPciBusInfo bus;
    drmPciDeviceInfo pci;
    char path[sizeof node_path];
    char no_path[1];
  };
  auto* block = static_cast<Block*>(std::calloc(1, sizeof(Block)));
  for (char*& node : block->nodes) node = block->no_path;
  block->nodes[DRM_NODE_RENDER] = std::strcpy(block->path, node_path);
  block->bus = {0, 0, 2, 0};
  block->pci = {0x8086, mock::target().pci_id, 0x8086, 0, mock::target().revision};
  block->device = {block->nodes, 1 << DRM_NODE_RENDER, DRM_BUS_PCI, {&block->bus}, {&block->pci}};
  return &block->device;
}

}  // namespace

EXPORT int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int fd = open_path(path, flags, rest);
  va_end(rest);
  return fd;
}

EXPORT int open64(const char*, int, ...) __attribute__((alias("open")));

EXPORT int stat(const char* path, struct stat* status) {
  return is_node_path(path) ? describe_node(status) : fstatat(AT_FDCWD, path, status, 0);
}

EXPORT int stat64(const char* path, struct stat64* status) {
  return is_node_path(path) ? describe_node(status) : fstatat64(AT_FDCWD, path, status, 0);
}

EXPORT int fstat(int fd, struct stat* status) {
  static const auto real = REAL(fstat);
  return mock::is_node(fd) ? describe_node(status) : real(fd, status);
}

EXPORT int fstat64(int fd, struct stat64* status) {
  static const auto real = REAL(fstat64);
  return mock::is_node(fd) ? describe_node(status) : real(fd, status);
}

EXPORT int ioctl(int fd, unsigned long request, ...) {
  static const auto real = REAL(ioctl);
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (_IOC_TYPE(request) != DRM_IOCTL_BASE || !mock::is_node(fd))
    return real(fd, request, argument);
  const int error = mock::handle_ioctl(request, argument);
  if (error) errno = error;
  return error ? -1 : 0;
}

// The mock is the only GPU listed, even on a machine that has a real one.
EXPORT int drmGetDevices2(uint32_t, drmDevicePtr devices[], int capacity) {
  if (devices && capacity < 1) return 0;
  if (devices) devices[0] = new_device();
  return 1;
}

EXPORT int drmGetDevice2(int fd, uint32_t, drmDevicePtr* device) {
  if (!mock::is_node(fd)) return -ENODEV;
  *device = new_device();
  return 0;
}

EXPORT int drmGetNodeTypeFromFd(int fd) { return mock::is_node(fd) ? DRM_NODE_RENDER : -1; }

EXPORT char* drmGetDeviceNameFromFd2(int fd) {
  return mock::is_node(fd) ? strdup(node_path) : nullptr;
}

EXPORT char* drmGetRenderDeviceNameFromFd(int fd) { return drmGetDeviceNameFromFd2(fd); }
