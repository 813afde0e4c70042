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
from typing import Callable, Collection, Dict, Mapping, Optional, Set, Tuple, Union

with open(os.environ["LINTBURN_LINES"], encoding="utf-8") as listing:
    WATCHED: Dict[str, str] = {realpath(name): prefix for name, prefix in json.load(listing).items()}
prefixes: Dict[str, Optional[str]] = {}
marked: Set[Tuple[str, int]] = set()


def prefix_of(file: str) -> Optional[str]:
    if file not in prefixes:
        prefixes[file] = WATCHED.get(realpath(file))
    return prefixes[file]


def mark(file: str, line: int) -> None:
    prefix = prefix_of(file)
    if prefix is not None and (prefix, line) not in marked:
        marked.add((prefix, line))
        try:
            symlink(".", prefix + str(line))
        except OSError:  # another process was there first
            pass


def monitor(code: CodeType, line: int) -> object:
    mark(code.co_filename, line)
    return sys.monitoring.DISABLE  # so a line costs nothing the second time


def trace_lines(frame: FrameType, event: str, _: object) -> Callable[..., object]:
    if event == "line":
        mark(frame.f_code.co_filename, frame.f_lineno)
    return trace_lines


def trace_calls(frame: FrameType, _event: str, _: object) -> Optional[Callable[..., object]]:
    return trace_lines if prefix_of(frame.f_code.co_filename) is not None else None


Measured = Mapping[str, Collection[Union[int, Tuple[int, int]]]]  # by file, its lines or its jumps


def marking(add: Callable[[object, Measured], None]) -> Callable[[object, Measured], None]:
    def add_and_mark(data: object, measured: Measured) -> None:
        for file, entries in measured.items():
            for entry in entries:
                mark(file, entry if isinstance(entry, int) else entry[1])
        add(data, measured)

    return add_and_mark


def follow_coverage(event: str, _: object) -> None:
    """There is room for one tracer. When coverage.py takes it, the lines are read from what that stores."""
    data = getattr(sys.modules.get("coverage"), "CoverageData", None) if event == "sys.settrace" else None
    if data is not None and data.add_lines.__name__ != "add_and_mark":
        data.add_lines, data.add_arcs = marking(data.add_lines), marking(data.add_arcs)


if hasattr(sys, "monitoring"):  # from 3.12; it leaves the tracer to coverage.py
    TOOL = 4  # no kind of tool has a claim to this number
    sys.monitoring.use_tool_id(TOOL, "lintburn")
    sys.monitoring.register_callback(TOOL, sys.monitoring.events.LINE, monitor)
    sys.monitoring.set_events(TOOL, sys.monitoring.events.LINE)
else:
    threading.settrace(trace_calls)
    sys.settrace(trace_calls)
    sys.addaudithook(follow_coverage)
