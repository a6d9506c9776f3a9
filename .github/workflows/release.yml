# Builds and tests on each system, and attaches the packages to a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates curl bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ./run test
      - run: ./run package linux windows
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages

  windows:
    runs-on: windows-2022
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: git
          pacboy: >-
            gcc:p cmake:p ninja:p meson:p pkgconf:p python:p assimp:p cglm:p check:p glib2:p gtk4:p
            jansson:p libiconv:p libimagequant:p libutf8proc:p libxml2:p meshoptimizer:p stb:p
            xxhash:p zlib:p
      - name: Build cgif and tinyexr
        run: |
          git clone --depth 1 --branch v0.5.0 https://github.com/dloebl/cgif build/cgif
          meson setup build/cgif/out build/cgif --prefix "$MINGW_PREFIX" -Dtests=false
          meson install -C build/cgif/out
          git clone --depth 1 --branch v1.0.9 https://github.com/syoyo/tinyexr build/tinyexr
          cd build/tinyexr
          g++ -O2 -shared -include zlib.h -DTINYEXR_USE_MINIZ=0 tinyexr.cc -lz \
            -o "$MINGW_PREFIX/bin/libtinyexr.dll" -Wl,--out-implib,libtinyexr.dll.a
          cp libtinyexr.dll.a "$MINGW_PREFIX/lib"
          sed 's/define TINYEXR_USE_MINIZ (1)/define TINYEXR_USE_MINIZ (0)/' tinyexr.h \
            >"$MINGW_PREFIX/include/tinyexr.h"
      - run: cmake --preset msys2 && cmake --build build/msys2
      - run: ctest --test-dir build/msys2 -LE slow --output-on-failure

  windows-package:
    needs: linux
    runs-on: windows-2022
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: packages
      - name: Bake with the zip and with the wheel
        shell: bash
        run: |
          unzip -q packages/flounce-*-windows-x86_64.zip
          mv flounce-*-windows-x86_64 unpacked
          unpacked/bin/flounce.exe bake fixtures/dancer.glb --recipe fixtures/dancer.json \
            -o command.glb
          python -m pip install packages/*win_amd64.whl
          python tests/builds/bake_with_package.py fixtures/dancer.glb fixtures/dancer.json wheel.glb
          cmp command.glb wheel.glb

  macos:
    runs-on: macos-14
    steps:
      - uses: actions/checkout@v4
      - run: brew install ninja pkgconf assimp cglm jansson utf8proc xxhash
      - name: Fetch stb and build meshoptimizer
        run: |
          git clone --depth 1 https://github.com/nothings/stb build/libraries/include/stb
          git clone --depth 1 --branch v0.22 https://github.com/zeux/meshoptimizer build/meshoptimizer
          cmake -S build/meshoptimizer -B build/meshoptimizer/out --install-prefix "$PWD/build/libraries"
          cmake --build build/meshoptimizer/out --target install
      - run: cmake --preset macos -DCMAKE_PREFIX_PATH="$PWD/build/libraries"
      - run: cmake --build build/macos
      - run: python3 tests/builds/bake_with_package.py fixtures/dancer.glb fixtures/dancer.json out.glb
        env:
          PYTHONPATH: hostsdk/python
          FLOUNCE_PLUGIN: build/macos/lib/libflounce.dylib

  publish:
    if: github.ref_type == 'tag'
    needs: [linux, windows, windows-package, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: packages
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" packages/*
        env:
          GH_TOKEN: ${{ github.token }}
