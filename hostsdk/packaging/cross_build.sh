#!/usr/bin/env bash
# Usage: cross_build.sh windows|linux|macos FOLDER [TARGET...]
# Builds Flounce for that system in FOLDER. Its compiler and libraries are made once, in a cache.
set -euo pipefail

here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
system=$1
folder=$2
shift 2
export FLOUNCE_CACHE=${FLOUNCE_CACHE:-$HOME/.cache/flounce}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
toolchain=$here/toolchains/$system.cmake
prefix=$FLOUNCE_CACHE/$system/libraries

sources=(zlib utf8proc jansson)
options=(-DFLOUNCE_WERROR="${FLOUNCE_WERROR:-OFF}" -DFLOUNCE_VIEWER=OFF)
if [[ $system == macos ]]; then
    options+=(-DFLOUNCE_HOST=OFF -DFLOUNCE_IMPORTER=OFF)
else
    sources+=(assimp draco libxml2 meshoptimizer glib2.0 cgif libimagequant tinyexr check)
    command -v ccache >/dev/null && options+=(-DCMAKE_C_COMPILER_LAUNCHER=ccache)
fi
[[ $system != linux ]] || options+=(-DFLOUNCE_TESTS=OFF)

# install_tool NAME PACKAGE...
install_tool() {
    [[ ! -f $FLOUNCE_CACHE/tools/$1/conda-meta/history ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "The compiler for $system comes from conda-forge; install micromamba." >&2
        exit 1
    fi
    micromamba create -y -q -p "$FLOUNCE_CACHE/tools/$1" -c conda-forge "${@:2}" >/dev/null
}

build_libraries() {
    local version work=$FLOUNCE_CACHE/$system/work
    version=$(cd "$here" && find libraries "toolchains/$system.cmake" -type f | LC_ALL=C sort |
        xargs cat | sha256sum)
    [[ $(cat "$prefix/version" 2>/dev/null) != "$version" ]] || return 0
    echo "Building the libraries for $system into $prefix"
    "$here/libraries/fetch_sources.sh" "$FLOUNCE_CACHE/sources" "${sources[@]}"
    rm -rf "$work" "$prefix"
    cmake -S "$here/libraries" -B "$work" -G Ninja --log-level=WARNING --toolchain "$toolchain" \
        --install-prefix "$prefix" -DSOURCES="$FLOUNCE_CACHE/sources"
    cmake --build "$work"
    echo "$version" >"$prefix/version"
}

mkdir -p "$FLOUNCE_CACHE"
(
    flock 9
    case $system in
    linux) install_tool gcc gcc_impl_linux-64=13 gxx_impl_linux-64=13 sysroot_linux-64=2.28 ;;
    macos) install_tool zig zig=0.15 ;;
    esac
    build_libraries
) 9>"$FLOUNCE_CACHE/lock"

[[ -f $folder/build.ninja ]] ||
    cmake -S "$here/../.." -B "$folder" -G Ninja --log-level=WARNING --toolchain "$toolchain" \
        "${options[@]}"
cmake --build "$folder" ${1:+--target "$@"}
