#ifdef __SANITIZE_ADDRESS__

// Mesa unloads its driver at eglTerminate, and LeakSanitizer would then report the driver's own globals as leaks.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}

// GCC 12's runtime takes any thread-local block that starts 16 bytes into a page for one with glibc 2.19's header, and
// the leak check then crashes on the bounds that it reads there. The blocks are scanned anyway, as the loader's own.
extern "C" const char* __asan_default_options() {  // NOLINT(bugprone-reserved-identifier)
    return "intercept_tls_get_addr=0";
}

#endif
