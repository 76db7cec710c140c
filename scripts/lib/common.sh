# shellcheck shell=bash
# What every script shares. Sourcing it changes no directory.

set -euo pipefail

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck disable=SC2034
USER_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}
JOBS=${JOBS:-$(nproc)}

source "$ROOT/scripts/lib/packages.sh"

say() {
    echo "${0##*/}: $*" >&2
}

die() {
    say "$@"
    exit 2
}

have() {
    command -v "$1" >/dev/null
}

# install_packages NAME...: installs those that are missing, and upgrades none.
install_packages() {
    if ! have apt-get; then
        say "there is no apt here; going on, but these Debian packages' equivalents are needed: $*"
        return
    fi
    local package missing=() as_root=()
    for package in $(printf '%s\n' "$@" | sort -u); do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        have sudo || die "packages are missing; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get -qq update || say "apt-get update failed; trying with the lists at hand"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
        install --no-install-recommends --no-upgrade "${missing[@]}" >/dev/null
}

# configure PRESET
configure() {
    cmake -S "$ROOT" --preset "$1" --log-level=WARNING >/dev/null
}

# compile FOLDER [CMAKE_BUILD_OPTION...]
compile() {
    # With paths relative to the checkout, every clone shares one set of cached objects.
    CCACHE_BASEDIR=$ROOT CCACHE_NOHASHDIR=1 cmake --build "$ROOT/$1" --parallel "$JOBS" "${@:2}"
}

FAILED_CHECKS=()

# check TITLE COMMAND...: notes a failure and goes on, so that one run shows them all.
# Bash ignores `set -e` inside COMMAND, so a function must chain its steps with &&.
check() {
    say "$1"
    "${@:2}" || FAILED_CHECKS+=("$1")
}

all_checks_passed() {
    local title
    for title in "${FAILED_CHECKS[@]}"; do say "FAILED: $title"; done
    ((${#FAILED_CHECKS[@]} == 0))
}
