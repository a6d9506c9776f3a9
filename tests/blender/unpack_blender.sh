#!/usr/bin/env bash
# Unpacks Debian 13's Blender 4.3 and its libraries into FOLDER, and leaves FOLDER/blender to run it.
# It installs nothing, and needs no privileges.
set -euo pipefail

mkdir -p "${1:?Usage: unpack_blender.sh FOLDER}"/{lists,archives/partial,root}
cd "$1"
keys=/usr/share/keyrings/debian-archive-keyring.gpg
mirror=$(apt-get indextargets --format "\$(REPO_URI)" 'Label: Debian' | sort -u | sed -n 1p)
echo "deb [signed-by=$keys] ${mirror:?apt has no Debian mirror} trixie main" >sources.list
: >status
apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$PWD/lists" -o Dir::State::status="$PWD/status" -o Dir::Cache="$PWD"
    -o Debug::NoLocking=true)
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends -y blender python3-numpy
find archives -name '*.deb' -exec dpkg-deb --extract {} root \;
rm -r archives lists sources.list status

# Blender installs extensions by running its Python, so both must start with their own libraries.
for program in root/usr/bin/python3.[0-9][0-9] root/usr/bin/blender; do
    mv "$program" "$program.bin"
    cat >"$program" <<'END'
#!/bin/sh
self=$(readlink -f "$0")
usr=${self%/bin/*}
lib=$usr/lib/$(uname -m)-linux-gnu
export BLENDER_SYSTEM_RESOURCES="$usr/share/blender" BLENDER_SYSTEM_PYTHON="$usr" PYTHONHOME="$usr"
exec "$lib"/ld-linux-*.so.? --library-path "$lib:$usr/lib:$lib/blas:$lib/lapack:$lib/pulseaudio" \
    "$self.bin" "$@"
END
    chmod +x "$program"
done
ln -s root/usr/bin/blender blender
