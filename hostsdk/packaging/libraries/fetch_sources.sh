#!/usr/bin/env bash
# Usage: fetch_sources.sh FOLDER PACKAGE...
# Unpacks the distribution's source of each package into FOLDER/PACKAGE, unless it is there. It asks
# the mirrors that apt already uses, and leaves the system's own lists alone.
set -euo pipefail

folder=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# source_apt LIST PROGRAM ARGUMENT...
source_apt() {
    "$2" -o Dir::Etc::SourceList="$work/$1.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$work/$1" -o Dir::Cache="$work/$1" -o APT::Sandbox::User="$(id -un)" \
        "${@:3}"
}

# unpack LIST PACKAGE: the newest version that the mirror still holds.
unpack() {
    if [[ ! -d $work/$1 ]]; then
        mkdir -p "$work/$1/partial"
        source_apt "$1" apt-get update -qq
    fi
    local version
    for version in $(source_apt "$1" apt-cache showsrc --only-source "$2" |
        sed -n 's/^Version: //p' | sort -ruV); do
        if (cd "$work" && source_apt "$1" apt-get source -qq --only-source "$2=$version" &>log); then
            mv "$work/$2"-*/ "$folder/$2"
            return
        fi
    done
    return 1
}

# shellcheck disable=SC2016 # apt expands these
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    "Origin: $(sed -n 's/^Vendor: //p' /etc/dpkg/origins/default)" | sort -u >"$work/own.list"
sed -n 's/ bookworm / trixie /p' "$work/own.list" >"$work/next.list"

mkdir -p "$folder"
for package in "$@"; do
    if [[ ! -d $folder/$package ]] && ! unpack own "$package" && ! unpack next "$package"; then
        echo "apt cannot fetch the source of $package. Unpack it into $folder/$package." >&2
        exit 1
    fi
done
