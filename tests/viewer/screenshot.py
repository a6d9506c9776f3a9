"""Takes the picture of docs/viewer.md. In tests/: python3 -m viewer.screenshot OUT.jpg"""
import shutil
import sys
import tempfile
from pathlib import Path

import support
from viewer.desktop import SCREEN, Desktop

with tempfile.TemporaryDirectory() as folder:
    desk = Desktop(Path(folder))
    try:
        desk.open(support.FIXTURES / "dancer.glb", "--recipe",
                  shutil.copy(support.FIXTURES / "directing.json", folder))
        desk.keys("Home")
        desk.click("check")
        desk.wait_for_text("message", "Checked")
        desk.click("dismiss")
        desk.click("outline:hair")
        desk.xdotool("keydown", "shift")
        desk.drag(desk.place("ruler", 0.5), 120, 0)
        desk.xdotool("keyup", "shift")
        desk.click(desk.place("ruler", 0.095))
        desk.click("Vary:/stiffness")
        desk.wait_for_text("verdict", "asses")
        desk.move(SCREEN)
        desk.settle()
        size = desk.xdotool("getwindowgeometry", desk.window).split()[-1].replace("x", ":")
        support.run("ffmpeg", "-y", "-f", "xwd_pipe", "-i", Path(folder) / "Xvfb_screen0",
                    "-vf", f"crop={size}:0:0", "-pix_fmt", "yuvj444p", "-q:v", 3, "-frames:v", 1,
                    sys.argv[1])
    finally:
        desk.close()
