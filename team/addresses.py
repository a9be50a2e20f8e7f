"""Telling this machine from the rest of the network."""

from ipaddress import ip_address


def is_loopback(host: str | None) -> bool:
    """The host is judged by its spelling and never looked up, as what a name resolves to can change."""
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False
