"""Whatever else an exporter puts into a file, its character loads the same."""
import math

import support
from formats.fbx import fbx_rewrite
from formats.fbx.fbx_records import child
from formats.fbx.fbx_rewrite import text

DANCER = support.FIXTURES / "dancer.fbx"


def objects(records, class_name):
    return [record for record in child(records, "Objects")[2] if record[0] == class_name]


def add_constraint(records):
    model = objects(records, "Model")[0][1][0]
    child(records, "Objects")[2].append(
        ["Constraint", [("L", 5)] + text("Aim\0\1Constraint", "Rotation From Rotations"), []])
    child(records, "Connections")[2].append(
        ["C", text("PO") + [model] + text("Lcl Rotation") + [("L", 5)], []])


def add_bytes_that_assimp_does_not_know(records):
    odd = ["P", text("BitDepth", "UChar", "", "") + [("Z", 16)], []]
    template = ["PropertyTemplate", text("FbxAudio"), [["Properties70", [], [odd]]]]
    child(records, "Definitions")[2].append(["ObjectType", text("Audio"), [template]])
    for record in objects(records, "Model") + objects(records, "Material"):
        child(record[2], "Properties70")[2].append(odd)
    for record in objects(records, "Geometry"):
        record[2].append(["Unheard", [("Z", 1)], []])
    records.append(["Soundtrack", [("Z", 1)], []])


def negate_ids(records):
    for record in child(records, "Objects")[2] + child(records, "Connections")[2]:
        record[1] = [(code, -value if code == "L" else value) for code, value in record[1]]


class Exporters(support.Case):
    def converted(self, records, order="<"):
        source = fbx_rewrite.write(self.folder / "dancer.fbx", records, order)
        output = self.folder / "out.glb"
        output.unlink(missing_ok=True)
        support.flounce("bake", source, "--chain", "Hair_L_0", "--clip", "Idle", "-o", output)
        return output.read_bytes()

    def test_records_that_are_not_used_change_nothing(self):
        plain = self.converted(fbx_rewrite.read(DANCER))
        for edit in add_constraint, add_bytes_that_assimp_does_not_know, negate_ids:
            with self.subTest(edit.__name__):
                records = fbx_rewrite.read(DANCER)
                edit(records)
                self.assertTrue(self.converted(records) == plain)

    def test_a_big_endian_file_bakes_as_its_little_endian_twin(self):
        outputs = []
        for order, name in ("<", "little"), (">", "big"):
            source = fbx_rewrite.write(self.folder / f"{name}.fbx", fbx_rewrite.read(DANCER), order)
            output = self.folder / f"{name}_baked.fbx"
            support.flounce("bake", source, "--chain", "Hair_L_0", "--clip", "Idle", "-o", output)
            outputs.append(fbx_rewrite.read(output))
        self.assertTrue(outputs[0] == outputs[1])

    def test_a_mesh_with_an_infinite_vertex_is_left_out(self):
        records = fbx_rewrite.read(DANCER)
        vertices = child(objects(records, "Geometry")[0][2], "Vertices")[1]
        vertices[0] = ("d", (math.inf,) + vertices[0][1][1:])
        result = support.flounce("inspect", fbx_rewrite.write(self.folder / "a.fbx", records))
        self.assertIn("has a vertex that is not finite, and is left out", result.stderr)
        self.assertIn("Hair_L_0", result.stdout)

    def test_a_file_with_no_connections_opens_and_one_with_no_node_is_not_called_damaged(self):
        records = [record for record in fbx_rewrite.read(DANCER) if record[0] != "Connections"]
        path = fbx_rewrite.write(self.folder / "a.fbx", records)
        self.assertIn("Hair_L_0", support.flounce("inspect", path).stdout)
        child(records, "Objects")[2].clear()
        result = support.flounce("inspect", fbx_rewrite.write(path, records), status=1)
        self.assertIn("holds no bone, mesh or other node", result.stderr)
