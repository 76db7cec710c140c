// Mesa unloads its driver at eglTerminate, and LeakSanitizer would then report the driver's own globals as leaks.
#ifdef __SANITIZE_ADDRESS__
extern "C" int dlclose(void* /*library*/) {
    return 0;
}
#endif
