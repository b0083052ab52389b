# shellcheck shell=bash

# Puts these conda-forge packages on the path, and installs them in the user's cache if need be.
use_packages() {
    local prefix
    prefix="${XDG_CACHE_HOME:-$HOME/.cache}/faultsmith-ci/$(printf '%s' "$*" | cksum | cut -d' ' -f1)"
    if [ ! -e "$prefix/installed" ]; then
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
        touch "$prefix/installed"
    fi
    export PATH="$prefix/bin:$PATH"
}

# Installs a Debian package, unless its program is there.
use_program() {
    command -v "$1" > /dev/null || { apt-get update -qq && apt-get install -y -qq "$2" > /dev/null; }
}

step() { printf '\n== %s\n' "$*"; }
