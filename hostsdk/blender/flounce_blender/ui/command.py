"""What the add-on's operators share."""
from __future__ import annotations

import contextlib
import logging
from typing import Iterator

from bpy.types import Bone, Context, Object

from .. import document, flounce
from . import curve_editor
from .fields import owner_in


class Warnings(logging.Handler):
    """The plugin warns from its own threads, where Blender must not be called."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


@contextlib.contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    handler = Warnings()
    flounce.logger.addHandler(handler)
    try:
        yield handler.messages
    finally:
        flounce.logger.removeHandler(handler)


@contextlib.contextmanager
def showing_progress(context: Context) -> Iterator[flounce.Progress]:
    manager = context.window_manager
    manager.progress_begin(0, 1)
    try:
        yield lambda stage, fraction: bool(manager.progress_update(fraction))
    finally:
        manager.progress_end()


def selected_bones(context: Context, owner: Object) -> list[Bone]:
    bones = [bone.bone for bone in context.selected_pose_bones or () if bone.id_data == owner]
    if not bones:
        raise document.Refusal("Select one or more bones in Pose Mode")
    return bones


class Command:
    """Mixed into an operator, which defines `run`. Failures and warnings become its reports."""
    bl_options = {"REGISTER", "UNDO"}
    needs_armature = False

    @classmethod
    def poll(cls, context: Context) -> bool:
        owner = owner_in(context)
        return bool(owner and owner.mode != "EDIT" and not owner.library
                    and (owner.pose or not cls.needs_armature))

    def run(self, context: Context, owner: Object) -> str | None:
        """Returns what to tell the artist."""
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        report = getattr(self, "report")
        curve_editor.flush()
        try:
            with collecting_warnings() as warnings:
                news = self.run(context, owner_in(context))
        except (flounce.Error, document.Refusal) as error:
            report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if context.area:
            context.area.tag_redraw()
        if news:
            report({"INFO"}, news)
        for message in dict.fromkeys(warnings):
            report({"WARNING"}, message)
        return {"FINISHED"}
