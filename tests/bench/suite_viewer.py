"""The frames a second that reach an X server while the demo plays in a 1280x720 viewport."""
import os
import shutil
import statistics
import time

import support
from suite_characters import CLIP_FILE, IDOL, MODELS, recipe_of
from viewer import desktop

VIEWPORT = (1280, 720)
SECONDS = 6
DRAFTED_CLIP = "Dance_Loop"


def cpu_seconds(desk):
    """Of the viewer and the X server together."""
    total = 0
    for process in (desk.viewer, desk.server):
        with open(f"/proc/{process.pid}/stat") as status:
            total += sum(map(int, status.read().rpartition(")")[2].split()[11:13]))
    return total / os.sysconf("SC_CLK_TCK")


def fit_viewport(desk):
    size = desk.xdotool("getwindowgeometry", desk.window).split()[-1].split("x")
    shown = desk.box("viewport")[2:]
    desk.xdotool("windowsize", desk.window,
                 *(round(int(size[i]) + VIEWPORT[i] - shown[i]) for i in range(2)))
    desk.wait(lambda: tuple(desk.box("viewport")[2:]) == VIEWPORT)


def watch(bench, desk, key, act):
    """Calls `act` with the seconds so far, about 30 times a second."""
    desk.wait()
    first, cpu, start = desk.layout, cpu_seconds(desk), time.monotonic()
    while time.monotonic() - start < SECONDS:
        act(time.monotonic() - start)
        time.sleep(0.03)
    desk.wait()
    frames = desk.layout["pictures"] - first["pictures"]
    bench.figure(f"viewer_{key}_fps", frames / (desk.layout["seconds"] - first["seconds"]),
                 "frames/s", at_least=30)
    bench.figure(f"viewer_{key}_cpu", 1000 * (cpu_seconds(desk) - cpu) / frames, "ms a frame")
    bench.figure(f"viewer_{key}_rows", desk.layout["resolution"][1], "rows of pixels drawn")


def time_drafts(bench, model):
    """Each edit comes while the clean-up of the one before it runs."""
    folder = bench.folder / f"viewer_{model.stem}"
    folder.mkdir()
    desk = desktop.Desktop(folder)
    try:
        clips = ["--clips-from", CLIP_FILE] if model != IDOL else []
        desk.open(model, "--recipe", recipe_of(bench, model), *clips)
        if clips:
            desk.type_into("clip-search", DRAFTED_CLIP)
            desk.click(f"clip:{DRAFTED_CLIP}")
        desk.click("first")
        desk.click("outline:hair")
        seconds = []
        for step in range(1, 10):
            before = desk.layout["draft_seconds"]
            desk.type_into("/damping", f"0.2{step}")
            desk.wait(lambda: desk.layout["draft_seconds"] != before)
            seconds.append(desk.layout["draft_seconds"])
        bench.figure(f"viewer_draft_{model.stem}", 1000 * statistics.median(seconds),
                     "ms after an edit", at_most=100)
    finally:
        desk.close()


def measure(bench):
    if not desktop.is_available:
        print("skipped: needs the viewer, Xvfb and xdotool")
        return
    recipe = shutil.copy(support.FIXTURES / "dancer.json", bench.folder)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    desk = desktop.Desktop(bench.folder)
    try:
        desk.open(support.FIXTURES / "dancer.glb", "--recipe", recipe)
        fit_viewport(desk)
        time.sleep(2)
        watch(bench, desk, "playing", lambda seconds: None)

        desk.click("outline:thigh_L")
        desk.keys("Home")
        desk.settle()
        x, y = desk.target("handle:3")
        desk.drag((x, y), 5, 0, release=False)
        desk.keys("space")
        watch(bench, desk, "dragging", lambda seconds: desk.move((x + 20 * (seconds % 1), y)))
        assert "•" in desk.layout["title"], "the drag changed nothing"
    finally:
        desk.close()
        os.sched_setaffinity(0, cores)
    for model in MODELS:
        time_drafts(bench, model)
