#!/usr/bin/env bash
# Draws the pictures of the README, previews.md and directing.md. Run through `./run docs images`.
set -euo pipefail

draw() {
    build/bin/flounce preview fixtures/dancer.glb --recipe fixtures/dancer.json "$@"
}

# The largest film that stays under 2 MB.
for ((height = 340; height > 0; height -= 20)); do
    draw --clip Spin --compare --fps 20 --size "720x$height" -o docs/images/demo.gif
    (($(wc -c <docs/images/demo.gif) < 1990000)) && break
done
draw --clip Dance --sheet --set /preview/sheet_frames=8 --size 880x440 -o docs/images/sheet.png
draw --clip Dance --debug --time 2.6 --zoom 1.1 --size 760x560 -o docs/images/debug.png

draw_idol() {
    build/bin/flounce preview fixtures/idol.glb --clip Crouch --time 1.3 --clipping --size 280x330 \
        --set '/preview/camera={"position": [1.1, 0.98, 2.27], "target": [0, 0.58, 0]}' "$@"
}

draw_idol --input -o docs/images/idol_unsimulated.png
draw_idol --draft -o docs/images/idol_draft.png
draw_idol -o docs/images/idol_cleaned.png

python3 -B docs/film_notes.py build/bin/flounce

frames=$(mktemp -d)
trap 'rm -r "$frames"' EXIT

index=0
for look in solid sprite streak; do
    build/bin/flounce preview --recipe fixtures/effects/spheres.json --time 2 --size 480x300 \
        --set "/effects/0/look=\"$look\"" --set /effects/0/count=700 \
        --set '/preview/background="#14162a"' --set '/preview/ground/color="#282c44"' \
        -o "$frames/look$((index++)).png"
done
build/bin/flounce preview --recipe fixtures/effects/liquid.json --time 1.3 --size 480x300 \
    -o "$frames/look3.png"
ffmpeg -v error -y -i "$frames/look%d.png" -vf tile=2x2 -q:v 3 docs/images/looks.jpg

build/bin/flounce preview fixtures/dancer.glb --recipe fixtures/effects/finale.json --fps 20 \
    --size 720x404 -o "$frames/###.png"
ffmpeg -v error -y -r 20 -i "$frames/%03d.png" -vf scale=640:360 -c:v libwebp -loop 0 -quality 33 \
    docs/images/finale.webp
ffmpeg -v error -y -i "$frames/078.png" -vf scale=640:360 -q:v 3 docs/images/effect_finale.jpg

build/bin/flounce rig fixtures/boneless.glb -o build/rigged.glb
build/bin/flounce preview build/rigged.glb --clip Spin --compare --fps 20 --size 600x280 \
    -o docs/images/rigged.gif
