"""The shaders of animation textures: three.js's in Chromium, and Unity's and Godot's under Mesa."""
import base64
import functools
import http.server
import json
import os
import re
import shutil
import subprocess
import threading
import unittest
import urllib.parse
from pathlib import Path

import support
from effects import caches
from effects import mesa
from effects.caches import CONFETTI, FPS, SCENE, SPHERES, TIMING

WIDTH, HEIGHT = 480, 320
# Chromium's sandbox does not start for root.
AS_ROOT = ["--no-sandbox"] if os.geteuid() == 0 else []


def lit_pixels(png):
    """For each of red, green and blue, the pixels in which it is the brightest."""
    raw = subprocess.run("ffmpeg -v error -i - -f rawvideo -pix_fmt rgb24 -".split(), input=png,
                         capture_output=True, check=True).stdout
    colors = list(zip(raw[::3], raw[1::3], raw[2::3]))
    return [{pixel for pixel, color in enumerate(colors) if color[channel] == max(color) > 50}
            for channel in range(3)]


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@support.needs_node
@support.needs_program("chromium")
@support.needs_program("ffmpeg")
class Three(caches.Case):
    def draw(self, shot):
        shutil.copy(Path(__file__).with_name("three_page.html"), self.folder)
        (self.folder / "three").symlink_to(support.ROOT / "tests/node_modules/three")
        handler = functools.partial(QuietHandler, directory=self.folder)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            self.addCleanup(server.shutdown)
            page = support.run(
                "chromium", "--headless", *AS_ROOT, "--use-angle=swiftshader",
                "--enable-unsafe-swiftshader", "--disable-background-networking", "--no-first-run",
                "--disable-component-update", "--disable-sync", "--disable-quic",
                "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                f"--user-data-dir={self.folder / 'profile'}", "--virtual-time-budget=600000",
                "--dump-dom", f"http://127.0.0.1:{server.server_port}/three_page.html?"
                + urllib.parse.urlencode({"shot": json.dumps(shot)}), timeout=900).stdout
        self.assertNotIn("ERROR", page)
        return [lit_pixels(base64.b64decode(text)) for text in re.findall(r"base64,(\S+)", page)]

    def test_chromium_shows_what_the_preview_does(self):
        camera = {"position": [1, 1.5, 4], "target": [0, 0.8, 0], "fov": 30}
        paper = {"type": "confetti", "count": 40, "size": 0.2, "speed": 15, "palette": ["#00ff00"]}
        recipe = {**SCENE, "effects": [
            {"type": "spheres", "count": 1100, "start": 9}, paper,
            {**paper, "palette": ["#ffffff"], "position": [-1, 0, 0],
             "picture": caches.write_picture(self.folder / "p.png")},
            {"type": "spheres", "count": 20, "duration": 2, "life": 1, "size": 0.15, "speed": 5,
             "spread": 20, "position": [1, 0, 0], "palette": ["#0000ff"]}],
            "preview": {"camera": camera, "background": "#000000", "bloom": 0, "sky": {"rim": 0},
                        "ground": {"visible": False}}}
        self.bake("fx.exr", "--seconds", 4, recipe=recipe)
        times = (0.5, 1.2, 4)
        drawn = self.draw({**camera, "size": [WIDTH, HEIGHT], "times": times})
        for time, theirs in zip(times, drawn, strict=True):
            support.flounce("preview", "--recipe", self.folder / "fx.json", "--time", time,
                            "--size", f"{WIDTH}x{HEIGHT}", "-o", self.folder / "ours.png")
            ours = lit_pixels((self.folder / "ours.png").read_bytes())
            for channel in range(3 if time < 3 else 2):
                first, second = ours[channel], theirs[channel]
                self.assertGreater(len(first), 200)
                self.assertGreater(len(first & second) / len(first | second), 0.7,
                                   f"channel {channel} at {time} s")


GODOT_HOST = """#version 330 core
layout(location = 0) in vec3 corner;
layout(location = 2) in vec2 UV;
out vec3 world_position;
vec3 VERTEX, NORMAL, ALBEDO, EMISSION;
vec4 COLOR;
vec2 UV2;
float ALPHA, METALLIC, ROUGHNESS;
%s
void main() { VERTEX = corner; vertex(); world_position = VERTEX; }
"""
UNITY_HOST = """#define UnityObjectToClipPos(place) float4(place, 1)
#define UnityObjectToWorldNormal(normal) (normal)
"""
UNITY_MAIN = "out vec3 world_position; void main() { place(); world_position = gl_Position.xyz; }"
NO_FRAGMENT = "#version 330 core\nvoid main() {}"
MAPS = ("runs", "position", "rotation", "color", "emission")


@support.needs_program("ffmpeg")
@unittest.skipUnless(mesa.LIBRARY, "needs OSMesa")
class Ports(caches.Case):
    """Neither engine runs here, so each shader is given what its engine would give it."""

    def setUp(self):
        super().setUp()
        recipe = {**SCENE, "effects": [{**CONFETTI, "count": 1100, "size": 0.1}, SPHERES]}
        self.rows = self.truth(*TIMING, recipe=recipe)[7]
        self.about = json.loads(self.bake("fx.exr", *TIMING, recipe=recipe)
                                .with_suffix(".vat.json").read_text())
        self.files = {key: self.folder / name for key, name in self.about["files"].items()}
        self.maps = [caches.read_exr(self.files[name], width)
                     for name, width in zip(MAPS, [1024] + [self.about["width"]] * 4)]
        model = caches.Gltf(self.files["mesh"])
        self.vertices = [caches.attribute(model, name)
                         for name in ("POSITION", "NORMAL", "TEXCOORD_0")]

    def assert_placed(self, positions):
        for seen, own, (u, v) in zip(positions, *self.vertices[::2], strict=True):
            row = self.rows.get(int(u * 1024) + 1024 * int(v * 1024))
            self.assert_near(seen, caches.placed(row, own) if row else (0, 0, 0), 1.5e-3)

    def test_godots_shader_gets_our_positions_back(self):
        text = re.sub(r"(?m)^(shader_type|render_mode).*|^varying| : \w+(, \w+)*(?=;)", "",
                      self.files["godot_shader"].read_text())
        player = mesa.Player(GODOT_HOST % text.replace("discard", "return"), NO_FRAGMENT)
        self.addCleanup(player.close)
        for unit, name in enumerate(MAPS):
            player.set_texture(f"{name}_map", unit, self.maps[unit])
        for name, value in (("seconds", 7 / FPS), ("fps", float(FPS)),
                            ("frames", self.about["frames"])):
            player.set(name, value)
        player.set_vertices(*self.vertices)
        self.assert_placed(player.positions())

    @support.needs_program("glslangValidator")
    @support.needs_program("spirv-cross")
    def test_unitys_shader_gets_our_positions_back_in_a_mirror(self):
        source, module = self.folder / "a.hlsl", self.folder / "a.spv"
        text = re.search("HLSLPROGRAM(.*)ENDHLSL", self.files["unity_shader"].read_text(), re.S)[1]
        source.write_text(UNITY_HOST + re.sub("#(include|pragma).*", "", text))
        for stage, entry in (("frag", "shade"), ("vert", "place_vertex")):
            support.run("glslangValidator", "-V", "-D", "--amb", "-S", stage, "-e", entry, source,
                        "-o", module)
        text = support.run("spirv-cross", module, "--version", 330, "--no-420pack-extension",
                           "--glsl-emit-ubo-as-plain-uniforms").stdout
        player = mesa.Player(text.replace("void main()", "void place()") + UNITY_MAIN, NO_FRAGMENT)
        self.addCleanup(player.close)
        for unit, name in enumerate(("Runs", "Position", "Rotation")):
            player.set_texture(re.search(rf"sampler2D (\w*_{name}\w*)", text)[1], unit,
                               self.maps[unit][::-1])
        for name, value in (("Seconds", 7 / FPS), ("Fps", FPS), ("Frames", self.about["frames"])):
            player.set(re.search(rf"\w+\._{name}", text)[0], float(value))
        positions, normals, addresses = self.vertices
        player.set_vertices([(-x, y, z) for x, y, z in positions], normals,
                            [(u, 1 - v) for u, v in addresses])
        self.assert_placed([(-x, y, z) for x, y, z in player.positions()])
