# shellcheck shell=bash
# Fetches the stacks that tile-drivers runs, from the system's Debian mirror. The system's own Mesa stays as it is.
# Each fetch_STACK runs in an empty scratch folder and fills the folder that it is given.

source "$ROOT/scripts/lib/patch-mesa.sh"

MESA_VERSION=25.0.7 # The last series whose panfrost builds without LLVM and libclc.
PREFIX=$(realpath -m "${TILE_DRIVERS_PREFIX:-$USER_CACHE/tile-drivers}")

done_marker() {
    if [[ $1 == native ]]; then echo "$PREFIX/native/.done-$MESA_VERSION"; else echo "$PREFIX/$1/.done"; fi
}

# install_stack STACK: does nothing if it is there already.
install_stack() (
    local work=$PREFIX/work-$1
    [[ ! -e $(done_marker "$1") ]] || return 0
    say "installing $PREFIX/$1"
    rm -rf "$work" "${PREFIX:?}/$1"
    mkdir -p "$work" "$PREFIX/$1"
    cd "$work" || return
    "fetch_$1" "$PREFIX/$1"
    touch "$(done_marker "$1")"
    [[ ${KEEP_WORK:-} ]] || rm -rf "$work"
)

# apt-get with its own sources, lists and package state, under the current folder.
private_apt() {
    apt-get -qq -c "$PWD/apt/apt.conf" "$@"
}

# use_sources "TYPE SUITE"...: sets private_apt up.
use_sources() {
    local mirror source
    # shellcheck disable=SC2016 # apt expands these.
    mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
        awk '$1 == "bookworm" && $2 == "main" && !seen++ { print $3 }')
    [[ $mirror ]] || die "apt has no source for Debian 12 (bookworm) main"
    mkdir -p apt/{lists/partial,cache/archives/partial,parts}
    touch apt/status
    for source; do echo "${source% *} $mirror ${source#* } main"; done >apt/sources.list
    cat >>apt/apt.conf <<END
Dir::Etc::SourceList "$PWD/apt/sources.list";
Dir::Etc::SourceParts "$PWD/apt/parts";
Dir::State::Lists "$PWD/apt/lists";
Dir::State::status "$PWD/apt/status";
Dir::Cache "$PWD/apt/cache";
APT::Sandbox::User "$(id -un)";
END
    private_apt update
}

# unpack FOLDER DEB...
unpack() {
    local deb
    for deb in "${@:2}"; do dpkg --extract "$deb" "$1"; done
}

# Debian's amd64 packages of Mesa have no Mali, Adreno or V3D driver, so this builds them.
fetch_native() {
    local log=$PREFIX/build.log archive=mesa_$MESA_VERSION.orig.tar.xz
    install_packages "${MESA_BUILD_PACKAGES[@]}"
    use_sources "deb bookworm-backports" "deb-src bookworm-backports"
    private_apt download meson
    private_apt source --download-only mesa
    [[ -e $archive ]] || die "bookworm-backports no longer has Mesa $MESA_VERSION"
    unpack meson meson_*.deb
    tar -xf "$archive"
    patch_mesa "mesa-$MESA_VERSION"
    say "building Mesa $MESA_VERSION, about 9 minutes on two cores; the log is $log"
    if ! build_mesa "$1" >"$log" 2>&1; then
        tail -n 30 "$log" >&2
        die "the build failed; see $log"
    fi
}

build_mesa() (
    # Debian's Python has the modules that the build needs; another one on PATH may not.
    export PATH=$PWD/meson/usr/bin:/usr/bin:/bin PYTHONPATH=$PWD/meson/usr/lib/python3/dist-packages
    unset CC CXX CFLAGS CXXFLAGS LDFLAGS
    meson setup build "mesa-$MESA_VERSION" --prefix="$1" --libdir=lib --wrap-mode=nodownload \
        -Ddebug=false -Doptimization=2 -Db_ndebug=true -Dauto_features=disabled \
        -Dgallium-drivers=panfrost,freedreno,v3d -Dvulkan-drivers= -Dtools=drm-shim -Dplatforms= \
        -Dglx=disabled -Degl=enabled -Dgbm=enabled -Dgles2=enabled -Dshared-glapi=enabled -Dglvnd=enabled \
        -Dllvm=disabled -Dshader-cache=enabled -Dexpat=enabled -Dzlib=enabled -Dvideo-codecs= &&
        ninja -C build -j "$JOBS" install &&
        find build/src -name '*_noop_drm_shim.so' -exec cp -t "$1/lib" {} +
)

# A sysroot with Debian 13's newer arm64 Mesa, its headers, and qemu-user to run it.
fetch_arm64() {
    local host
    host=$(dpkg --print-architecture)
    mkdir -p apt "$1/usr/lib"
    echo "APT::Architecture \"arm64\"; APT::Architectures \"arm64,$host\";" >apt/apt.conf
    use_sources "deb trixie" "deb trixie-backports"
    private_apt -t trixie-backports install --download-only --no-install-recommends \
        libegl-mesa0 mesa-drm-shim libegl1 libgles2 libstdc++-14-dev
    private_apt download libegl-dev libgles-dev libgl-dev "qemu-user:$host"
    unpack "$1" apt/cache/archives/*.deb libegl-dev_*.deb libgles-dev_*.deb
    dpkg --fsys-tarfile libgl-dev_*.deb | tar -x -C "$1" ./usr/include/KHR
    dpkg --fsys-tarfile qemu-user_*.deb | tar -x -C "$1" --strip-components=3 ./usr/bin/qemu-aarch64
    [[ -e $1/lib ]] || ln -s usr/lib "$1/lib"
}

# llvmpipe, zink and lavapipe 25. Debian 12's 22.3 can neither poison discarded contents nor resolve on the tile.
fetch_software() {
    use_sources "deb bookworm-backports"
    private_apt download mesa-libgallium mesa-vulkan-drivers libegl-mesa0 libgbm1 libdrm2 libdrm-amdgpu1 libdrm-intel1
    unpack "$1" ./*.deb
}

# ANGLE and SwiftShader, from the Chromium of Debian 12's main suite. Later versions ship empty libraries.
fetch_angle() {
    use_sources "deb bookworm"
    private_apt download chromium-common
    unpack chromium ./*.deb
    local files=(libEGL.so libGLESv2.so libvulkan.so.1 libvk_swiftshader.so vk_swiftshader_icd.json)
    cp "${files[@]/#/chromium/usr/lib/chromium/}" "$1"
    grep -q eglGetProcAddress "$1/libEGL.so" || die "bookworm's chromium-common no longer has a stand-alone ANGLE"
}
