"""Marks the lines of some files as Python runs them. The mirror's sitecustomize imports it.

LINTBURN_LINES names a JSON file that has, for each file to watch, the start of its marks' paths.
"""

import json
import os
import sys
import threading
from os import symlink  # tests may put a mock in the module
from os.path import realpath
from types import CodeType, FrameType
from typing import Callable, Dict, Optional, Set, Tuple

with open(os.environ["LINTBURN_LINES"], encoding="utf-8") as listing:
    WATCHED: Dict[str, str] = {realpath(name): prefix for name, prefix in json.load(listing).items()}
prefixes: Dict[str, Optional[str]] = {}
marked: Set[Tuple[str, int]] = set()


def prefix_of(code: CodeType) -> Optional[str]:
    if code.co_filename not in prefixes:
        prefixes[code.co_filename] = WATCHED.get(realpath(code.co_filename))
    return prefixes[code.co_filename]


def mark(code: CodeType, line: int) -> None:
    prefix = prefix_of(code)
    if prefix is not None and (prefix, line) not in marked:
        marked.add((prefix, line))
        try:
            symlink(".", prefix + str(line))
        except OSError:  # another process was there first
            pass


def monitor(code: CodeType, line: int) -> object:
    mark(code, line)
    return sys.monitoring.DISABLE  # so a line costs nothing the second time


def trace_lines(frame: FrameType, event: str, _: object) -> Callable[..., object]:
    if event == "line":
        mark(frame.f_code, frame.f_lineno)
    return trace_lines


def trace_calls(frame: FrameType, _event: str, _: object) -> Optional[Callable[..., object]]:
    return trace_lines if prefix_of(frame.f_code) is not None else None


if hasattr(sys, "monitoring"):  # from 3.12; it leaves the tracer to coverage.py
    TOOL = 4  # no kind of tool has a claim to this number
    sys.monitoring.use_tool_id(TOOL, "lintburn")
    sys.monitoring.register_callback(TOOL, sys.monitoring.events.LINE, monitor)
    sys.monitoring.set_events(TOOL, sys.monitoring.events.LINE)
else:
    threading.settrace(trace_calls)
    sys.settrace(trace_calls)
