"""A topic: one tab, with its scenes and its help."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import NamedTuple

from mlgui.base.messages import InputError, Message, msg
from mlgui.contract.scene import AnyScene


class TopicHelp(NamedTuple):
    descriptions: Mapping[str, Message]  # "What am I looking at?", by scene id
    search_terms: Mapping[str, tuple[Message, ...]]  # by scene id
    code_listings: tuple[str, ...]  # "module:name" within the engine, for "Show the code"
    octave_line: str  # the topic's main step in Octave
    numpy_line: str  # the same step in NumPy


@dataclass(frozen=True, kw_only=True)
class Topic:
    """Its scenes are imported when first used, and the first is the default."""

    id: str  # public: it appears on the command line and in saved files
    package: str
    title: Message
    group: Message  # its heading in the sidebar
    scene_classes: Mapping[str, str]  # "module:Class" within `package`, by scene id

    @property
    def scenes(self) -> tuple[AnyScene, ...]:
        return tuple(map(self.get_scene, self.scene_classes))

    @property
    def guide(self) -> TopicHelp:
        guide: TopicHelp = resolve_name(f"{self.package}.guide:GUIDE")
        return guide

    def get_scene(self, scene_id: str | None = None) -> AnyScene:
        """Return the one instance of the scene `scene_id`, or of the default scene."""
        if scene_id is None:
            scene_id = next(iter(self.scene_classes))
        if scene_id not in self.scene_classes:
            message = msg(
                "{topic} has no scene “{name}”. Its scenes are: {names}.",
                topic=self.id,
                name=scene_id,
                names=list(self.scene_classes),
            )
            raise InputError(message)
        return _load_scene(f"{self.package}.{self.scene_classes[scene_id]}", self.id, scene_id)


@cache
def _load_scene(class_path: str, topic_id: str, scene_id: str) -> AnyScene:
    scene: AnyScene = resolve_name(class_path)(topic_id, scene_id)
    return scene
