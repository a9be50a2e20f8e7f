"""The graph that `aegra.json` names. Aegra loads this file by its path, so its imports are absolute."""
# pyright: reportMissingImports=false

from typing import Any

from chapterverse.graph.clients import Graph
from chapterverse.graph.served import served_workspace
from chapterverse.graph.wiring import wire

_wired = wire(served_workspace)


def graph(config: dict[str, Any]) -> Graph:
    """After a crash Aegra sends the input again. The run's id makes LangGraph go on, not start over."""
    run = config.get("configurable", {}).get("run_id")
    return _wired.with_config(metadata={"run_id": run}) if run else _wired
