"""With OpenUSD's Python: prints each PointInstancer's particles at the given time codes."""
import json
import sys

from pxr import Gf, Usd, UsdGeom, UsdShade


def shaded(instancer, prototype, name, time, index):
    """What reaches an input of the prototype's surface, for one instance."""
    material, _ = UsdShade.MaterialBindingAPI(prototype).ComputeBoundMaterial()
    socket = material.ComputeSurfaceSource()[0].GetInput(name)
    value = socket.Get() if socket else (0, 0, 0)
    if socket and socket.HasConnectedSource():
        primvar = socket.GetConnectedSource()[0].GetInput("varname").Get()
        value = UsdGeom.PrimvarsAPI(instancer).GetPrimvar(primvar).Get(time)[index]
    return value if isinstance(value, float) else list(value)


def particles(instancer, time):
    prototypes = [instancer.GetPrim().GetStage().GetPrimAtPath(path)
                  for path in instancer.GetPrototypesRel().GetTargets()]
    indices = instancer.GetProtoIndicesAttr().Get(time)
    looks = [[shaded(instancer, prototypes[prototype], name, time, index)
              for name in ("diffuseColor", "opacity", "emissiveColor")]
             for index, prototype in enumerate(indices)]
    return {number: [list(matrix.ExtractTranslation()), list(matrix.Transform(Gf.Vec3d(0, 0, 1))),
                     *look]
            for number, matrix, look in zip(instancer.GetIdsAttr().Get(time),
                                            instancer.ComputeInstanceTransformsAtTime(time, time),
                                            looks, strict=True)}


stage = Usd.Stage.Open(sys.argv[1])
instancers = [UsdGeom.PointInstancer(prim) for prim in stage.GetDefaultPrim().GetChildren()]
print(json.dumps({
    "stage": [UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage),
              stage.GetTimeCodesPerSecond(), stage.GetEndTimeCode()],
    "frames": [{number: values for instancer in instancers
                for number, values in particles(instancer, float(time)).items()}
               for time in sys.argv[2:]]}))
