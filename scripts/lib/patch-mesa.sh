# shellcheck shell=bash
# Three changes that let Mesa's drivers run whole frames with no GPU. None touches what they load or store.

# freedreno learns that work has finished from a fence value that the GPU writes to memory. The stock shim never writes
# it, so buffers stay busy and queries never become available. This performs that write, the last packet submitted.
retire_adreno_submissions() {
    local folder=$1/src/freedreno/drm-shim
    cat >"$folder/retire.h" <<'END'
#include <unistd.h>
#include "util/hash_table.h"
static int
msm_ioctl_gem_submit(int fd, unsigned long request, void *arg)
{
   struct shim_fd *shim_fd = drm_shim_fd_lookup(fd);
   struct drm_msm_gem_submit *req = arg;
   if (!req->nr_cmds)
      return 0;
   struct drm_msm_gem_submit_cmd *cmd = (struct drm_msm_gem_submit_cmd *)(uintptr_t)req->cmds + req->nr_cmds - 1;
   struct drm_msm_gem_submit_bo *bos = (void *)(uintptr_t)req->bos;
   mtx_lock(&shim_fd->handle_lock);
   struct hash_entry *e = _mesa_hash_table_search(shim_fd->handles, (void *)(uintptr_t)bos[cmd->submit_idx].handle);
   uint64_t end = e ? ((struct shim_bo *)e->data)->mem_addr + cmd->submit_offset + cmd->size : 0;
   mtx_unlock(&shim_fd->handle_lock);
   uint32_t p[5]; /* CP_EVENT_WRITE, event, address low, address high, value */
   if (!end || cmd->size < sizeof(p) || pread(shim_device.mem_fd, p, sizeof(p), end - sizeof(p)) != sizeof(p))
      return 0;
   if ((p[0] & 0xf07f3fff) != 0x70460004)
      return 0;
   return pwrite(shim_device.mem_fd, &p[4], 4, p[2] | (uint64_t)p[3] << 32) == 4 ? 0 : -1;
}
END
    sed -i -e '/^static ioctl_fn_t driver_ioctls/i #include "retire.h"' \
        -e 's/\(DRM_MSM_GEM_SUBMIT] = \)msm_ioctl_noop/\1msm_ioctl_gem_submit/' "$folder/freedreno_noop.c"
}

# With no window a swap does nothing, so frames would run together and the last ones never be submitted.
finish_frames_on_swap() {
    local finish='((void (*)(void))_mesa_glapi_get_proc_address("glFinish"))();'
    sed -i "/^eglSwapBuffers(/,/^}/s/if (surf->Type != EGL_WINDOW_BIT)/&\n      $finish\n   &/" \
        "$1/src/egl/main/eglapi.c"
}

# MESA_GPU_TRACES waits for timestamps on another thread, and loses its tail at exit.
print_traces_at_once() {
    sed -i '/^u_trace_context_process(/,/^}/s/^}/   util_queue_finish(\&utctx->queue);\n}/' "$1/src/util/perf/u_trace.c"
    sed -i '/^fd_trace_read_ts(/,/^}/s/^{/{\n   return U_TRACE_NO_TIMESTAMP;/' \
        "$1/src/gallium/drivers/freedreno/freedreno_context.c"
}

# patch_mesa SOURCE_FOLDER
patch_mesa() {
    retire_adreno_submissions "$1"
    finish_frames_on_swap "$1"
    print_traces_at_once "$1"
}
