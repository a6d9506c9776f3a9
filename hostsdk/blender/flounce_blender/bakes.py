"""A baked action and its original: which has the clip's name, and what a new bake takes over.

A bake takes its original's name and its place in the NLA, so that an exported `Run` is the baked
clip. It records fingerprints of the curves of both, so that the next bake can tell what the artist
has edited in each. A bake is of one slot, and only copies the others.
"""
from __future__ import annotations

import json
from typing import Any, Iterable, NamedTuple

import bpy
from bpy.types import Action, Object

from . import document, flounce
from .scene import actions, fingerprints, held, slots

# A bake's `flounce_state`. Those of Flounce 1.0.0 have none, and no record.
IN_USE = "IN_USE"  # it has the clip's name
ASIDE = "ASIDE"  # the artist went back to the original
KEPT = "KEPT"  # a later bake took its place, and it is left alone from then on

ORIGINAL, BAKED, EDITED = " (original)", " (baked)", " (edited)"
LONGEST_NAME_BYTES = 63


class Lineage(NamedTuple):
    """What a bake starts from, and the earlier bake that it takes the place of. With no source, the
    motion comes from elsewhere, or the original was deleted."""
    source: Action | None
    earlier: Action | None
    slot: int


def source_of(action: Action | None) -> Action | None:
    return action.flounce_source if action and held.is_baked(action) else action


def record_of(bake: Action) -> dict[str, Any]:
    return dict(json.loads(bake.flounce_record or "{}"))


def current_bakes(owner: Object) -> list[Action]:
    """Those in use come first. A bake that names a missing object predates a renaming."""
    found = [action for action in bpy.data.actions
             if held.is_baked(action) and action.flounce_state != KEPT and not action.library
             and (action.flounce_owner == owner.name
                  or action.flounce_owner not in bpy.data.objects
                  and slots.fits(action, held.baked_slot(action), owner))]
    return sorted(found, key=lambda action: bool(action.flounce_state != IN_USE))


def active_lineage(owner: Object) -> Lineage:
    action = actions.active_action(owner)
    source = source_of(action)
    slot = actions.slot_for(owner, action) if action else slots.NONE
    bakes = [bake for bake in current_bakes(owner)
             if slot in (slots.NONE, held.baked_slot(bake))]
    earlier = action if action in bakes else next(
        (bake for bake in bakes if bake.flounce_source == source
         and (source or not record_of(bake).get("had_source"))), None)
    return Lineage(source, earlier, held.baked_slot(earlier) if earlier else slot)


def all_lineages(owner: Object) -> list[Lineage]:
    """One for each of the owner's clips."""
    found = [Lineage(bake.flounce_source, bake, held.baked_slot(bake))
             for bake in current_bakes(owner)
             if bake.flounce_source or record_of(bake).get("had_source")]
    baked = {(lineage.source, lineage.slot) for lineage in found}
    clips = [(action, actions.slot_for(owner, action)) for action in bpy.data.actions
             if not held.is_baked(action)]
    return found + [Lineage(action, None, slot) for action, slot in clips
                    if (action, slot) not in baked and slots.fits(action, slot, owner)]


def distinction(owner: Object, lineage: Lineage) -> str:
    slot = slots.find(lineage.source, lineage.slot)
    return str(slot.name_display if slot and len(slots.handles(lineage.source)) > 1 else owner.name)


def name_for(owner: Object, lineage: Lineage) -> str:
    """Where the action is linked, or another bake has its name, the object's name is added; or the
    slot's, if there are several."""
    source, earlier, _ = lineage
    if earlier and (earlier.flounce_state == IN_USE or not source):
        return str(earlier.name).removesuffix(BAKED)
    if not source:
        return f"{owner.name} Flounce"
    name: str = source.name.removesuffix(ORIGINAL)
    holder = bpy.data.actions.get(name)
    if source.library or (holder != source and source_of(holder) == source):
        return f"{name}_{distinction(owner, lineage)}"
    return name if holder in (None, source) else str(source.name)


def clip_name(owner: Object, lineage: Lineage) -> str:
    """Blender's importers add the object's name, which a recipe's overrides do not have."""
    source, earlier, _ = lineage
    if not source and not (earlier and record_of(earlier).get("had_source")):
        return str(owner.name)
    name = name_for(owner, lineage).removesuffix(f"_{distinction(owner, lineage)}")
    while name.endswith(f"_{owner.name}"):
        name = name.removesuffix(f"_{owner.name}")
    return name.removeprefix(f"{owner.name}|")


def is_set_aside(action: Action) -> bool:
    """Whether another action has replaced this one as its clip."""
    return action.flounce_state in (ASIDE, KEPT) or action.name.endswith(ORIGINAL) and any(
        other.flounce_state == IN_USE and other.flounce_source == action
        for other in bpy.data.actions)


class Edits(NamedTuple):
    """The keys of the curves that the artist changed, added or deleted in a bake."""
    carried: set[str]  # the next bake starts from these, in place of the original's
    is_all: bool  # whether the bake holds no other edit


def edits_in(lineage: Lineage) -> Edits:
    """Baked curves are not carried, nor curves that have also been edited in the original."""
    source, bake, slot = lineage
    if not bake:
        return Edits(set(), True)
    record, now = record_of(bake), fingerprints.of_action(bake, slot)
    if not record:
        paths = json.loads(bake.flounce_held)
        own = {key for key, curve in actions.curves_by_key(bake, slot).items()
               if curve.data_path not in paths}
        return Edits(set() if source else own, False)
    if not source and record["replaced_motion"]:
        raise document.Refusal(
            f'"{bake.name}" is baked, and its original with the keys of the swinging bones is '
            "gone; append that from an earlier file, or bake another action")
    written, baked = record["written"], set(record["baked"])
    edited = {key for key in {*now, *written} if now.get(key) != written.get(key)}
    edited.update(record["carried"])
    source_curves = actions.curves_by_key(source, slot) if edited else {}
    source_now = {key: fingerprints.of_curve(source_curves.get(key)) for key in edited}
    source_then = {**written, **record["carried"]}
    renamed = {written[key] for key in baked - now.keys()}
    carried = {key for key in (edited if source else now.keys()) - baked - {""}
               if now.get(key) not in renamed
               and (not source or source_now[key] == source_then.get(key, ""))}
    return Edits(carried, all(key in carried or now.get(key, "") == source_now[key]
                              for key in edited))


def with_edits(owner: Object, lineage: Lineage, carried: set[str]) -> tuple[Action, int]:
    """A new action and its slot: the original, with the carried curves of the earlier bake."""
    source, bake, slot = lineage
    curves = actions.curves_by_key(bake, slot)
    if not source:
        assert bake
        action = bake.copy()
        actions.remove_curves(action, slot, curves.keys() - carried)
        action.flounce_held = ""
        return action, slot
    action = source.copy()
    slot = slots.ensure(action, slot, owner.name)
    actions.remove_curves(action, slot, carried)
    for key in sorted(carried & curves.keys()):
        actions.copy_curve(curves[key], action, slot)
    return action, slot


def seal(owner: Object, lineage: Lineage, baked: Iterable[str], edits: Edits) -> None:
    """Records the fingerprints of a new bake, which is the active action. `baked` holds the keys of
    the curves that it wrote."""
    source, baked, bake = lineage.source, set(baked), owner.animation_data.action
    bake.flounce_slot = actions.active_slot(owner)
    old_record = record_of(lineage.earlier) if lineage.earlier else {}
    source_curves = actions.curves_by_key(source, lineage.slot)
    bake.flounce_source, bake.flounce_owner, bake.flounce_state = source, owner.name, ASIDE
    bake.use_fake_user = True
    bake.flounce_record = json.dumps({
        "written": fingerprints.of_action(bake, bake.flounce_slot), "baked": sorted(baked),
        # The original's fingerprint for each curve that was taken from an earlier bake instead.
        "carried": {key: fingerprints.of_curve(source_curves.get(key))
                    for key in sorted(edits.carried - baked)},
        "had_source": bool(source or old_record.get("had_source")),
        "replaced_motion": any(actions.varies(source_curves[key])
                               for key in baked & source_curves.keys())})


def loses_nothing(earlier: Action, bake: Action, edits: Edits) -> bool:
    if not edits.carried:
        return edits.is_all
    old, new = actions.curves_by_key(earlier, held.baked_slot(earlier)), record_of(bake)["written"]
    return edits.is_all and all(new.get(key, "") == fingerprints.of_curve(old.get(key))
                                for key in edits.carried)


def rename(action: Action, name: str, suffix: str) -> None:
    room = LONGEST_NAME_BYTES - len(suffix) - len(".001")
    action.name = name.encode()[:room].decode(errors="ignore") + suffix


def replace_in_strips(owner: Object, old: Iterable[Action | None], new: Action, slot: int) -> None:
    replaced = [action for action in old if action and not action.library]
    for strip in actions.all_strips(owner):
        if strip.action in replaced and slots.played_by(strip) == slot:
            slots.assign(strip, new, slot)


def retire(earlier: Action, name: str) -> None:
    if earlier.flounce_record:
        rename(earlier, name, EDITED)
        flounce.logger.warning(f'The new bake lacks some edits to the earlier one, which is kept '
                               f'as "{earlier.name}"')
    else:
        flounce.logger.warning(f'The earlier bake may have been edited, so it is kept as '
                               f'"{earlier.name}"')
    earlier.flounce_state, earlier.use_fake_user = KEPT, True


def put_in_use(owner: Object, bake: Action, lineage: Lineage, edits: Edits) -> None:
    source, earlier, slot = lineage
    name = name_for(owner, lineage)
    is_copy = earlier and earlier.flounce_state == IN_USE
    replace_in_strips(owner, [earlier, None if is_copy else source], bake, slot)
    if earlier and loses_nothing(earlier, bake, edits):
        earlier.user_remap(bake)
        bpy.data.actions.remove(earlier)
    elif earlier:
        retire(earlier, name)
    if source and source.library:
        flounce.logger.warning(f'"{source.name}" is linked and keeps its name, so the bake is '
                               f'"{name}"; make the action local for the bake to take its name')
    elif source:
        source.use_fake_user = True
        if source.name == name:
            rename(source, name, ORIGINAL)
    bake.name, bake.flounce_state = name, IN_USE


def go_back(owner: Object, bake: Action) -> None:
    """Gives the original its name and its places back."""
    source, name = bake.flounce_source, bake.name
    if not source or bake not in current_bakes(owner):
        return
    replace_in_strips(owner, [bake], source, held.baked_slot(bake))
    if bake.flounce_state == IN_USE and not source.library:
        bake.flounce_state = ASIDE
        rename(bake, name, BAKED)
        if not is_set_aside(source):
            source.name = name
