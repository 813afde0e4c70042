"""Has Python import the project's modules from lintburn's mirror.

An editable install names the project by its absolute path, in a .pth file or in an import hook.
"""

import importlib.machinery
import importlib.util
import os
import sys
from types import ModuleType
from typing import List, Optional, Sequence

PROJECT: str = os.environ.get("LINTBURN_PROJECT", "")
MIRROR: str = os.environ.get("LINTBURN_MIRROR", "")
HERE: str = os.path.dirname(__file__)


def mirrored(path: str) -> str:
    """Returns the mirror's twin of a path among the project's sources, and any other path as it is."""
    real = os.path.realpath(path)
    installed = real.startswith(os.path.realpath(sys.prefix) + os.sep) and sys.prefix != PROJECT
    if installed or not os.path.isabs(path) or not (real + os.sep).startswith(PROJECT + os.sep):
        return path
    return MIRROR + real[len(PROJECT) :]


class Redirect:
    """Asks the other finders for a module, and takes it from the mirror if they find it in the project."""

    @classmethod
    def find_spec(
        cls, name: str, path: Optional[Sequence[str]] = None, target: Optional[ModuleType] = None
    ) -> Optional[importlib.machinery.ModuleSpec]:
        for finder in sys.meta_path[sys.meta_path.index(cls) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is None:
                continue
            folders: Optional[List[str]] = None
            if spec.submodule_search_locations is not None:
                folders = [mirrored(folder) for folder in spec.submodule_search_locations]
            if spec.has_location and mirrored(spec.origin) != spec.origin:
                return importlib.util.spec_from_file_location(name, mirrored(spec.origin), submodule_search_locations=folders)
            if folders is not None and folders != list(spec.submodule_search_locations):
                spec.submodule_search_locations = folders
            return spec
        return None


if "LINTBURN_LINES" in os.environ and os.path.exists(os.path.join(HERE, "lintburn_lines.py")):
    importlib.import_module("lintburn_lines")
sys.path[:] = [mirrored(folder) for folder in sys.path if folder != HERE]
sys.meta_path.insert(0, Redirect)

# This file hides any other of its name, which still has to run.
hidden = importlib.machinery.PathFinder.find_spec("sitecustomize")
if hidden is not None:
    hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
