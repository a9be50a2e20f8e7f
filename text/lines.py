"""Everything that names a line number counts its lines here."""


def split_lines(text: str) -> list[str]:
    """Lines as `grep -n` counts them: only a line feed ends one."""
    lines = text.removeprefix("\ufeff").split("\n")
    if not lines[-1]:
        lines.pop()
    if "\r" in text:
        return [line.rstrip("\r").replace("\r", " ") for line in lines]
    return lines


def pointer(path: str, first: int, last: int) -> str:
    return f"{path}:{first}" if first == last else f"{path}:{first}-{last}"
