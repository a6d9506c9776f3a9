"""Builds the Blender add-on's zip, with the Python package and the plugin inside it."""
import argparse
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ADD_ON = "flounce_blender"


def members(plugin: Path) -> dict[str, Path]:
    """The add-on reads no model files, so it needs no importer."""
    found = {f"{ADD_ON}/LICENSE": ROOT / "LICENSE", f"{ADD_ON}/flounce/libflounce.so": plugin}
    for folder, inside in ((HERE / ADD_ON, ADD_ON),
                           (HERE.parent / "python" / "flounce", f"{ADD_ON}/flounce")):
        found.update({f"{inside}/{path.relative_to(folder)}": path
                      for path in folder.rglob("*.py")})
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plugin", type=Path, default=ROOT / "build" / "lib" / "libflounce.so")
    parser.add_argument("--output", "-o", type=Path, default=ROOT / "build" / f"{ADD_ON}.zip")
    options = parser.parse_args()
    if not options.plugin.is_file():
        parser.error(f"{options.plugin} does not exist; run `./run build` or give --plugin")
    options.output.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(options.output, "w") as archive:
        for name, path in sorted(members(options.plugin).items()):
            # A bare ZipInfo has a fixed date, so the same sources give the same zip.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
