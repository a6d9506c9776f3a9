"""Builds the Blender add-on's zip, with the Python package and the plugin inside it.

It is an extension for Blender 4.2 and later, and a plain add-on for earlier ones.
"""
import argparse
import platform
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ADD_ON = "flounce_blender"
MANIFEST = "blender_manifest.toml"
PLATFORMS = ("linux-x64", "linux-arm64", "windows-x64", "windows-arm64", "macos-x64", "macos-arm64")


def this_platform() -> str:
    system = platform.system().lower().replace("darwin", "macos")
    return f"{system}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"


def members(plugin: Path, platform_name: str) -> dict[str, bytes]:
    """The add-on reads no model files, so it needs no importer."""
    found = {f"{ADD_ON}/LICENSE": ROOT / "LICENSE", f"{ADD_ON}/flounce/{plugin.name}": plugin}
    # A packaged plugin has other libraries inside it, and their licences beside it.
    found.update({f"{ADD_ON}/{path.name}": path for path in plugin.parent.glob("*-notices.txt")})
    for folder, inside in ((HERE / ADD_ON, ADD_ON),
                           (HERE.parent / "python" / "flounce", f"{ADD_ON}/flounce")):
        found.update({f"{inside}/{path.relative_to(folder).as_posix()}": path
                      for path in folder.rglob("*.py")})
    manifest = (HERE / ADD_ON / MANIFEST).read_text() + f'platforms = ["{platform_name}"]\n'
    return {f"{ADD_ON}/{MANIFEST}": manifest.encode(),
            **{name: path.read_bytes() for name, path in found.items()}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plugin", type=Path, default=ROOT / "build" / "lib" / "libflounce.so")
    parser.add_argument("--output", "-o", type=Path, default=ROOT / "build" / f"{ADD_ON}.zip")
    parser.add_argument("--platform", choices=PLATFORMS, default=this_platform(),
                        help="that of the plugin")
    options = parser.parse_args()
    if not options.plugin.is_file():
        parser.error(f"{options.plugin} does not exist; run `./run build` or give --plugin")
    options.output.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(options.output, "w") as archive:
        for name, data in sorted(members(options.plugin, options.platform).items()):
            # A bare ZipInfo has a fixed date, so the same sources give the same zip.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
