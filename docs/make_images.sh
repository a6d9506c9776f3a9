#!/usr/bin/env bash
# Draws the pictures of the README and of previews.md. Run through `./run docs images`.
set -euo pipefail

draw() {
    build/bin/flounce preview fixtures/dancer.glb --recipe fixtures/dancer.json "$@"
}

draw --clip Dance --compare --fps 20 --size 640x360 -o docs/images/demo.gif
draw --clip Spin --sheet --set /preview/sheet_frames=8 --size 880x440 -o docs/images/sheet.png
draw --clip Dance --debug --time 2.6 --zoom 1.1 --size 760x560 -o docs/images/debug.png
