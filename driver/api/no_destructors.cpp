// A driver's threads may still be compiling while the process exits. The linker sends here every
// request of the library, and of glslang inside it, to destroy a static object then.

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker's name.
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }
