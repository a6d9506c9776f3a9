"""Draws the plot of performance.md: /usr/bin/python3 docs/draw_speed.py RESULTS.json PLOT.png"""
import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

ROWS = {
    "jiggle_vrm_vs_three_vrm": "vrm model / three-vrm",
    "jiggle_pose_vs_three_vrm": "pose model / three-vrm",
    "confetti_vs_scalar": "confetti / scalar C",
    "curl_vs_stb": "curl noise / stb_perlin",
    "spheres_vs_llvmpipe": "spheres / llvmpipe",
    "scene_vs_llvmpipe": "skinned mesh / llvmpipe",
    "blender_bake_vs_script": "Blender bake / script",
}
BUILDS = {"": ("AVX-512", "#1b7f79"), "_avx2": ("AVX2", "#5fb7b0"), "_sse2": ("SSE2", "#b5dedb")}
BAR = 0.24


def main(results_path: str, plot_path: str) -> None:
    results = json.loads(Path(results_path).read_text())
    figure = Figure(figsize=(8, 4.8), layout="constrained")
    axes = figure.subplots()
    for shift, (suffix, (label, colour)) in enumerate(BUILDS.items(), -1):
        found = {row + shift * BAR: results["ratios"][key + suffix]
                 for row, key in enumerate(ROWS) if key + suffix in results["ratios"]}
        bars = axes.barh(list(found), list(found.values()), BAR, color=colour, label=label)
        axes.bar_label(bars, fmt="%.1f", padding=3, fontsize=8)
    targets = [float(results["raw"][key]["target"].split()[-1]) for key in ROWS]
    axes.plot(targets, [row - 1.75 * BAR for row in range(len(ROWS))], "v", color="#d1495b",
              markersize=5, label="target")
    axes.set_yticks(range(len(ROWS)), list(ROWS.values()))
    axes.invert_yaxis()
    axes.set_xlabel("times as fast as the peer, in CPU time on one thread")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(plot_path, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
