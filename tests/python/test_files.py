"""The files behind an asset or a recipe, and the frames of a cache."""
import support
from importer.other_formats import textured_dae
from package import flounce

Use = flounce.FileUse
EMPTY_HASH = "99aa06d3014798d86001c324468d497f"  # XXH3-128 of no bytes, from xxHash's own tests
PICTURE = (support.ROOT / "docs/images/speed.png").read_bytes()


class Files(support.Case):
    def load(self, texture, **options):
        (self.folder / "c.dae").write_text(textured_dae(texture))
        return flounce.load(self.folder / "c.dae", **options)

    def test_a_load_lists_what_it_read_and_where_it_looked(self):
        (self.folder / "skin.png").write_bytes(b"")
        model, *others = self.load("maps/skin.png").files
        self.assertEqual((model.path, model.use), (f"{self.folder}/c.dae", Use.READ))
        self.assertEqual(others, [flounce.File(f"{self.folder}/maps/skin.png", Use.MISSING, ""),
                                  flounce.File(f"{self.folder}/skin.png", Use.READ, EMPTY_HASH)])

    def test_a_change_is_found_by_contents(self):
        (self.folder / "skin.png").write_bytes(PICTURE)
        asset = self.load("maps/skin.png")
        _, missing, texture = asset.files
        (self.folder / "skin.png").write_bytes(PICTURE)
        self.assertIsNone(asset.context.find_changed(asset.files))
        (self.folder / "skin.png").write_bytes(PICTURE[:-1] + b"!")
        self.assertEqual(asset.context.find_changed(asset.files), texture)
        (self.folder / "maps").mkdir()
        (self.folder / "maps/skin.png").write_bytes(PICTURE)
        self.assertEqual(asset.context.find_changed(asset.files), missing)

    def test_a_watcher_hears_of_a_recipe_and_of_its_mask(self):
        heard = []
        context = flounce.Context(watch_file=heard.append)
        (self.folder / "mask.png").write_bytes(PICTURE)
        recipe = self.write_json("fx.json", {"effects": [
            {"type": "dissolve", "count": 3, "field": {"type": "texture", "file": "mask.png"}}]})
        dancer = flounce.load(support.FIXTURES / "dancer.glb", context=context)
        effects = flounce.Particles(recipe, dancer)
        self.assertEqual({file.path for file in heard if file.use == Use.READ},
                         {dancer.files[0].path, str(recipe), f"{self.folder}/mask.png"})
        with self.assertRaisesRegex(flounce.Error, "would overwrite"):
            effects.write(self.folder / "mask.png", content="field", side=4)

    def test_a_picture_is_not_saved_over_a_texture_of_its_model(self):
        (self.folder / "skin.png").write_bytes(PICTURE)
        (self.folder / "link.png").symlink_to("skin.png")
        picture = flounce.Preview(self.load("maps/skin.png"), {}).draw(size=(8, 8))
        for name in ("skin.png", "link.png"):
            with self.assertRaisesRegex(flounce.Error, "would overwrite"):
                picture.save(self.folder / name)
        self.assertEqual((self.folder / "skin.png").read_bytes(), PICTURE)
        for _ in range(2):
            picture.save(self.folder / "shot.png")

    def test_motion_alone_does_not_replace_its_character(self):
        for name in ("dancer.glb", "dancer.fbx"):
            path, original = self.folder / name, (support.FIXTURES / name).read_bytes()
            path.write_bytes(original)
            baked = flounce.bake(flounce.load(path), {"bake": {"animation_only": True}}, "Run")
            with self.assertRaisesRegex(flounce.Error, "would overwrite"):
                baked.write(path)
            self.assertEqual(path.read_bytes(), original)
            for _ in range(2):
                baked.write(self.folder / f"motion_{name}")

    def test_a_watcher_can_refuse_a_write(self):
        def refuse(file):
            raise PermissionError(f"{file.use.name} is not allowed")

        with self.assertRaisesRegex(flounce.Error, "WRITE is not allowed"):
            flounce.Context(watch_file=refuse).write_file(self.folder / "a", b"new")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_shorter_cache_leaves_none_of_the_old_frames(self):
        dancer = flounce.load(support.FIXTURES / "dancer.glb")
        effects = flounce.Particles({"effects": [{"type": "dissolve", "count": 3}]}, dancer)
        for seconds in (0.5, 0.1):
            effects.write(self.folder / "##.ply", seconds=seconds, fps=10)
            effects.write(self.folder / "##.exr", seconds=seconds, fps=10, content="maps", side=2)
        self.assertCountEqual([path.name[:2] for path in self.folder.iterdir()], ["00", "01"] * 4)
