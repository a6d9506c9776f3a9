#!/usr/bin/env bash
# Usage: package.sh windows|linux BUILD_FOLDER OUTPUT_FOLDER
# Leaves an archive, a Python wheel and a Blender extension that need nothing else installed.
set -euo pipefail

here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
system=$1
build=$(realpath -m "$2")
output=$(realpath -m "$3")
cache=${FLOUNCE_CACHE:-$HOME/.cache/flounce}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

case $system in
windows) plugin=flounce.dll wheel_platform=win_amd64 targets=(flounce) ;;
linux) plugin=libflounce.so wheel_platform=manylinux_2_28_x86_64 targets=(flounce flounce_manual) ;;
*)
    echo "There is no package for \"$system\"; choose windows or linux." >&2
    exit 2
    ;;
esac

# The licences of the libraries that are linked in.
print_notices() {
    local file
    for file in "$cache"/sources/*/debian/copyright \
        /usr/share/doc/{libcglm-dev,libstb-dev,libutfcpp-dev,libxxhash-dev}/copyright; do
        file=${file%/copyright}
        printf '\n==== %s ====\n\n' "$(basename "${file%/debian}")"
        cat "$file/copyright"
    done
    cat /usr/share/common-licenses/{Apache-2.0,LGPL-2.1,GPL-3}
}

"$here/cross_build.sh" "$system" "$build" "${targets[@]}"
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
name=flounce-$version-$system-x86_64
root=$work/$name
cmake --install "$build" --strip --prefix "$root" >/dev/null
print_notices >"$root/lib/flounce-notices.txt"
mkdir -p "$output"

extension=$output/flounce_blender-$version-$system-x64.zip
python3 -B "$here/../blender/build_zip.py" --platform "$system-x64" --plugin "$root/lib/$plugin" \
    --output "$extension"
cp "$extension" "$root/share/flounce/flounce_blender.zip"

cp -r "$root/share/flounce/python" "$work/python"
FLOUNCE_PLUGIN=$root/lib/$plugin FLOUNCE_WHEEL_PLATFORM=$wheel_platform /usr/bin/python3 -m pip \
    wheel --quiet --no-index --no-build-isolation --wheel-dir "$output" "$work/python"

if [[ $system == windows ]]; then
    cmake -E chdir "$work" cmake -E tar cf "$output/$name.zip" --format=zip "$name"
else
    tar -C "$work" --owner=0 --group=0 -czf "$output/$name.tar.gz" "$name"
fi
echo "The packages for $system are in $output"
