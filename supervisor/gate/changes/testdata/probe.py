"""Reads programs as JSON, and prints the value of each one's probe."""

import asyncio
import json
import sys
from unittest.mock import AsyncMock, Mock


def run(text: str, probe: str) -> str:
    names = {"asyncio": asyncio, "AsyncMock": AsyncMock, "Mock": Mock, "print": lambda *_: None}
    try:
        exec(text, names)
    except Exception as error:
        return f"does not load: {error!r}"
    try:
        return repr(eval(probe, names))
    except Exception as error:
        return f"raises {error!r}"


json.dump([run(p["Text"], p["Probe"]) for p in json.load(sys.stdin)], sys.stdout)
