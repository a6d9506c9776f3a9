"""Swings the chains of a character live, one frame at a time."""
from __future__ import annotations

from ctypes import addressof, c_uint32, c_void_p
from typing import Literal, Sequence

from .abi import structs
from .abi.buffers import TRANSFORM_FLOATS, Span, Numbers, array_of, borrow, items_at
from .abi.calls import Reference, call
from .abi.constants import Space
from .asset import Asset
from .clip import Clip
from .recipe import Recipe, RecipeLike
from .rig import Rig


class Frame:
    """What a step needs besides the pose. A number of seconds may be passed instead.

    `component` is the character's transform in the world. `colliders` and `wind` are in world
    space. `weight` blends from the input pose (0) to the simulated one (1). `space` is the pose's.
    """

    def __init__(self, elapsed: float, *, component: Numbers = None,
                 colliders: Sequence[structs.Collider] = (), wind: Sequence[float] = (0, 0, 0),
                 weight: float = 1, space: Literal["local", "component"] = "local") -> None:
        self._colliders = array_of(structs.Collider, colliders)
        self.desc = structs.Frame(space=Space[space.upper()], elapsed=elapsed, wind=tuple(wind),
                                  colliders=addressof(self._colliders),
                                  collider_count=len(colliders), weight=weight)
        if component is not None:
            self._component = Span("component", component, "f", TRANSFORM_FLOATS)
            self.desc.component = self._component.address

    @classmethod
    def of(cls, frame: Frame | float) -> Frame:
        return frame if isinstance(frame, Frame) else cls(frame)


class Solver:
    """It belongs to one thread at a time."""

    def __init__(self, rig: Rig, recipe: RecipeLike) -> None:
        self.rig = rig
        self._table = rig.context.api.solver
        self.handle = rig.context.create(self._table, self._table.create, rig.handle,
                                         Recipe.of(recipe, rig.context).handle)

    @property
    def bones(self) -> tuple[int, ...]:
        """Those that `step` writes, parents first."""
        count = c_uint32()
        address = self._table.bones(self.handle, count)
        return tuple(borrow(self, address, "i", count.value))

    def step(self, pose: Numbers, frame: Frame | float) -> None:
        """Advances time. `pose` holds the animated pose, and gets the simulated bones."""
        frame = Frame.of(frame)
        call(self._table.step, self.handle, frame.desc, self.rig.span(pose, written=True))

    def settle(self, pose: Numbers, frame: Frame | float) -> None:
        """Holds `pose` for that long, so that the chains come to hang."""
        frame = Frame.of(frame)
        call(self._table.settle, self.handle, frame.desc, self.rig.span(pose))

    def move_prop(self, prop: int, place: Numbers = None, *, pose: Numbers = None,
                  positions: Sequence[Numbers] = ()) -> None:
        """Sets a prop for the next steps. `prop` counts through the props and then the partners.

        `place` is its transform in the world, and `pose` a bone-local pose of its own rig.
        `positions` has the deformed vertices, or None, for each of its meshes.
        """
        asset = c_void_p()
        call(self.rig.context.api.props.asset, self.handle, prop, asset)
        own = Asset.adopt(self.rig.context, Reference(None, self.handle, address=asset.value))
        if positions and len(positions) != len(own.meshes):
            raise ValueError(f"the prop has {len(own.meshes)} meshes, not {len(positions)}")
        spans = [None if place is None else Span("place", place, "f", TRANSFORM_FLOATS),
                 None if pose is None else own.rig.span(pose),
                 *(None if given is None else Span("positions", given, "f", 3 * len(mesh.positions))
                   for given, mesh in zip(positions, own.meshes))]
        addresses = [None if span is None else span.address for span in spans]
        meshes = array_of(c_void_p, addresses[2:])
        call(self.rig.context.api.props.move, self.handle, prop, structs.PropState(
            place=addresses[0], pose=addresses[1],
            positions=addressof(meshes) if positions else None))

    def accompany(self, clip: Clip) -> None:
        """Has the props and partners play what they would in a bake of the character's `clip`."""
        call(self.rig.context.api.props.accompany, self.handle, clip.handle, clip.asset_handle)

    def reset(self) -> None:
        """Forgets all motion."""
        self._table.reset(self.handle)

    def set_time(self, seconds: float) -> None:
        """Says where in its clip the character is, which the recipe's keys and wind follow."""
        call(self.rig.context.api.timing.set_time, self.handle, seconds)

    def teleport(self) -> None:
        """Makes the next step carry the chains along, as if the character had not moved."""
        self._table.teleport(self.handle)

    def apply_recipe(self, recipe: RecipeLike) -> None:
        """Bones that both recipes simulate keep their motion."""
        call(self._table.apply_recipe, self.handle, Recipe.of(recipe, self.rig.context).handle)

    def save_state(self) -> bytes:
        return self.rig.context.fetch(self._table.save_state, self.handle)

    def load_state(self, state: bytes) -> None:
        """Takes the state of any solver with the same chains, and goes on exactly as it would."""
        span = Span("state", state, "B")
        call(self._table.load_state, self.handle, span, span.count)

    def debug_shapes(self, animated: Numbers, simulated: Numbers) -> list[structs.DebugShape]:
        """The bones, links, colliders, limits and contacts to draw, for bone-local poses."""
        shapes, count = c_void_p(), c_uint32()
        call(self._table.debug_shapes, self.handle, self.rig.span(animated),
             self.rig.span(simulated), shapes, count)
        return items_at(shapes.value, structs.DebugShape, count.value)


def step_many(solvers: Sequence[Solver], poses: Sequence[Numbers],
              frames: Sequence[Frame] | Frame | float) -> None:
    """Steps solvers of one context in one call, sharing SIMD lanes and threads between them."""
    each = list(frames) if isinstance(frames, Sequence) else [Frame.of(frames)] * len(solvers)
    if not len(solvers) == len(poses) == len(each):
        raise ValueError(f"{len(solvers)} solvers need as many poses and frames, "
                         f"not {len(poses)} and {len(each)}")
    span = [solver.rig.span(pose, written=True) for solver, pose in zip(solvers, poses)]
    if solvers:
        call(solvers[0].rig.context.api.solver.step_many,
             array_of(c_void_p, [solver.handle for solver in solvers]),
             array_of(structs.Frame, [frame.desc for frame in each]),
             array_of(c_void_p, [pose.address for pose in span]), len(solvers))
