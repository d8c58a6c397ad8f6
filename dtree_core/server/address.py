"""The addresses at which a class can reach the app, found without using the network."""

import os
import re
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

from dtree_core.server.settings import ALLOWED_HOSTS

PRIVATE = ("127.0.0.1", "localhost", "::1")
EVERY = ("0.0.0.0", "::")
# Adapters of containers, virtual machines and VPNs, which a phone in the room cannot reach.
_VIRTUAL = re.compile("docker|br-|veth|virbr|vbox|virtualbox|vmnet|vmware|tun|utun")


def hosts(listening: str) -> list[str]:
    """The addresses at which others may reach a server, the likeliest first."""
    if listening not in EVERY:
        return [] if listening in PRIVATE else [listening]
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (bool(_VIRTUAL.match(name.lower())), ip.is_link_local, not ip.is_private, str(ip))
        for name, own in psutil.net_if_addrs().items()
        for ip in (ip_address(each.address) for each in own if each.family == socket.AF_INET)
        if name in up and not ip.is_loopback
    ]
    return [host for *_, host in sorted(found, key=lambda each: each[:-1])]


def local(listening: str) -> str:
    """The address at which this computer reaches its own server."""
    return "127.0.0.1" if listening in EVERY else listening


def answers_to(listening: str, host_header: str) -> bool:
    """A server on loopback answers only to this computer's names, and those it has been given.

    Or else any web page could read it, by pointing a name of its own at 127.0.0.1 (DNS rebinding).
    """
    if not _is_loopback(listening):
        return True
    name = re.sub(r":\d*$", "", host_header).strip("[]").lower().removesuffix(".")
    if _is_loopback(name):
        return True
    computer = socket.gethostname()
    given = os.environ.get(ALLOWED_HOSTS, "").replace(",", " ").split()
    return name in map(str.lower, [computer, f"{computer}.local", *given, *hosts(EVERY[0])])


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def urls(listening: str, port: int, opened: str = "") -> list[str]:
    """The URLs to share. The one that a browser has `opened` works, and may be a proxy's."""
    found = [url(host, port) for host in hosts(listening)]
    page = urlsplit(opened)
    if page.hostname and page.hostname not in (*PRIVATE, *EVERY):
        own = f"{page.scheme}://{page.netloc}"
        return list(dict.fromkeys([own, *found])) if own in found else [own]
    return found
