"""With OpenUSD's Python: prints each PointInstancer's particles at the given time codes."""
import json
import sys

from pxr import Gf, Usd, UsdGeom, UsdShade


def particles(instancer, time):
    prototypes = [instancer.GetPrim().GetStage().GetPrimAtPath(path)
                  for path in instancer.GetPrototypesRel().GetTargets()]
    for prototype in prototypes:
        material, _ = UsdShade.MaterialBindingAPI(prototype).ComputeBoundMaterial()
        assert material.ComputeSurfaceSource()[0]
    colors = UsdGeom.PrimvarsAPI(instancer).GetPrimvar("displayColor")
    colors = colors.Get(time) if colors else [
        UsdGeom.Gprim(prototypes[index]).GetDisplayColorAttr().Get()[0]
        for index in instancer.GetProtoIndicesAttr().Get(time)]
    return {number: [list(matrix.ExtractTranslation()), list(matrix.Transform(Gf.Vec3d(0, 0, 1))),
                     list(color)]
            for number, matrix, color in zip(instancer.GetIdsAttr().Get(time),
                                             instancer.ComputeInstanceTransformsAtTime(time, time),
                                             colors, strict=True)}


stage = Usd.Stage.Open(sys.argv[1])
instancers = [UsdGeom.PointInstancer(prim) for prim in stage.GetDefaultPrim().GetChildren()]
print(json.dumps({
    "stage": [UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage),
              stage.GetTimeCodesPerSecond(), stage.GetEndTimeCode()],
    "frames": [{number: values for instancer in instancers
                for number, values in particles(instancer, float(time)).items()}
               for time in sys.argv[2:]]}))
