"""Rewrite the parts of the manual that are drawn from the code: `uv run docs/refresh.py`."""

import re
from pathlib import Path

from typer.main import get_command

from chapterverse.cli.app import app
from chapterverse.graph.served import graph

DOCS = Path(__file__).parent
GENERATED = re.compile(r"(?<=<!-- generated -->\n).*(?=<!-- end -->)", re.DOTALL)


def commands() -> str:
    sections = []
    described: set[tuple[str, str]] = set()
    for name, command in get_command(app).commands.items():
        arguments = [
            one.metavar or one.name.upper() for one in command.params if not one.opts[0].startswith("-")
        ]
        lines = [f"### `{' '.join([name, *arguments])}`", "", " ".join(command.help.split()), ""]
        rows, repeated = [], []
        for option in (one for one in command.params if one.opts[0].startswith("-")):
            flags = ", ".join([*option.opts, *option.secondary_opts])
            if (flags, option.help) in described:
                repeated.append(f"`{option.opts[0]}`")
            else:
                described.add((flags, option.help))
                rows.append(f"| `{flags} {option.metavar or ''}".rstrip() + f"` | {option.help} |")
        if rows:
            lines += ["| Flag | Meaning |", "| --- | --- |", *rows, ""]
        if repeated:
            lines += [f"{'Also' if rows else 'Flags'}, as above: {', '.join(repeated)}.", ""]
        sections.append("\n".join(lines))
    return "\n".join(sections)


def drawing() -> str:
    def mermaid(edges: list) -> str:
        arrows = [f"  {edge.source} {'-.->' if edge.conditional else '-->'} {edge.target}" for edge in edges]
        return (
            "\n".join(["```mermaid", "graph LR", *sorted(arrows), "```", ""])
            .replace("__", "")
            .replace(" end\n", " END\n")
            .replace("  start ", "  START ")
        )

    inside = dict(graph.get_subgraphs())["execute"]
    return f"{mermaid(graph.get_graph().edges)}\nInside `execute`:\n\n{mermaid(inside.get_graph().edges)}"


def refreshed() -> dict[Path, str]:
    parts = {DOCS / "cli.md": commands(), DOCS / "graph.md": drawing()}
    return {
        path: GENERATED.sub(lambda _, part=part: part, path.read_text(encoding="utf-8"))
        for path, part in parts.items()
    }


if __name__ == "__main__":
    for page, text in refreshed().items():
        page.write_text(text, encoding="utf-8")
