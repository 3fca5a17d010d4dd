"""Prints the SPIR-V capabilities that the first Vulkan device allows. The argument is Khronos's vk.xml,
which says what enables each capability: a version, an extension, a feature or a property."""

import ctypes
import sys
from xml.etree import ElementTree

registry = ElementTree.parse(sys.argv[1]).getroot()
vulkan = ctypes.CDLL("libvulkan.so.1")
TYPES = {one.get("name"): one for one in registry.iter("type") if one.get("category") == "struct"}


def structure_type(name):
    for owner in (*registry.iter("feature"), *registry.iter("extension"), *registry.iter("enums")):
        for one in owner.iter("enum"):
            if one.get("name") == name and one.get("value"):
                return int(one.get("value"))
            if one.get("name") == name and one.get("offset"):
                number = int(one.get("extnumber") or owner.get("number"))
                return 1_000_000_000 + 1000 * (number - 1) + int(one.get("offset"))
    raise LookupError(name)


def first_device():
    application = (ctypes.c_uint32 * 12)()
    application[11] = 1 << 22 | 4 << 12
    instance, device = ctypes.c_void_p(), ctypes.c_void_p()
    vulkan.vkCreateInstance((ctypes.c_uint64 * 8)(1, 0, 0, ctypes.addressof(application)), None, ctypes.byref(instance))
    vulkan.vkEnumeratePhysicalDevices(instance, ctypes.byref(ctypes.c_uint32(1)), ctypes.byref(device))
    assert device.value, "no Vulkan device"
    return device


def versions_and_extensions(device):
    properties = (ctypes.c_uint32 * 256)()
    vulkan.vkGetPhysicalDeviceProperties(device, properties)
    extensions, count = (ctypes.c_char * 260 * 1024)(), ctypes.c_uint32(1024)
    vulkan.vkEnumerateDeviceExtensionProperties(device, None, ctypes.byref(count), extensions)
    return ({f"VK_VERSION_1_{minor}" for minor in range((properties[0] >> 12 & 0x3FF) + 1)}
            | {name.value.decode() for name in extensions[:count.value]})


def has_feature(device, structure, feature):
    members = list(TYPES[TYPES[structure].get("alias") or structure].iter("member"))
    index = [member.findtext("name") for member in members].index(feature)
    flags = (ctypes.c_uint32 * 128)()
    if structure == "VkPhysicalDeviceFeatures":
        vulkan.vkGetPhysicalDeviceFeatures(device, flags)
        return flags[index] != 0
    flags[0] = structure_type(members[0].get("values"))
    chain = (ctypes.c_uint64 * 32)(structure_type("VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2"), ctypes.addressof(flags))
    vulkan.vkGetPhysicalDeviceFeatures2(device, chain)
    return flags[index + 2] != 0  # The two members of the header take four dwords.


def main():
    device = first_device()
    offered = versions_and_extensions(device)

    # Properties are not read, so a capability that one of them may enable counts as allowed.
    def enables(way):
        names = way.get("requires") or way.get("version") or way.get("extension")
        return offered & set(names.split(",")) and (not way.get("struct") or has_feature(device, way.get("struct"), way.get("feature")))

    print(*(one.get("name") for one in registry.iter("spirvcapability") if any(map(enables, one))), sep="\n")


main()
