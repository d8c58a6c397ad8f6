"""A tree at one step as a single SVG, with its legend, for a file."""

import re
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from dtree_core.draw.player import TREE_CSS
from dtree_core.draw.style import render, shorten, theme, width
from dtree_core.draw.tree.picture import TALL_PANEL, Picture
from dtree_core.draw.tree.scene import Bounds, Highlight

MARGIN, LEGEND_HEIGHT = 18, 26
MAX_SIDE = 14_400  # of a PDF's page; a larger picture is scaled down
# A converter takes the first that it has, and any font at all for a character which that one lacks.
LATIN = ("'Liberation Sans'", "Arial", "Helvetica")
CHINESE = ("'PingFang SC'", "'Microsoft YaHei'", "'Noto Sans CJK SC'")
FAINT, WIRE = "#5f646e", "#bfc1c5"  # the player mixes these from its ink and its paper
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _plain_css() -> str:
    """The tree's style with its colours written out, since few renderers know variables."""
    light = theme()["light"]
    colours = {
        "ink": light["textColor"],
        "paper": light["secondaryBackgroundColor"],
        "rule": light["borderColor"],
        "accent": light["linkColor"],
        "faint": FAINT,
        "wire": WIRE,
    }
    css = re.sub(r"/\*.*?\*/", "", TREE_CSS)
    return re.sub(r"var\(--(\w+)\)", lambda match: colours[match[1]], css)


def _framed(picture: Picture, body: str, bounds: Bounds, is_bands: bool) -> str:
    left, top, right, bottom = bounds
    keys = [(f"{shorten(picture.names.data.target.name, 30)}\u2003", ""), *picture.colours.keys()]
    if is_bands:
        keys.append(("\u2003" + picture.names.tr("player.yes_left"), FAINT))
    across = max(right - left, sum(width(text, 15) + 3 for text, _ in keys))
    size = round(across + 2 * MARGIN), round(bottom - top + 2 * MARGIN + LEGEND_HEIGHT)
    svg = render(
        "still.svg",
        size=size,
        scale=min(MAX_SIDE / max(size), 1),
        fonts=", ".join([*CHINESE, *LATIN] if re.search("[一-鿿]", f"{keys}{body}") else LATIN),
        css=Markup(_plain_css()),
        keys=keys,
        corner=((size[0] - right - left) / 2, MARGIN + LEGEND_HEIGHT - top),
        bands=(right, bottom) if is_bands else None,
        body=Markup(body),
    )
    return NOT_IN_XML.sub("", svg)


class Page(NamedTuple):
    """The room for boxes, which decides the level, and the size of bands."""

    boxes: tuple[int, int]
    bands: tuple[int, int]


SCREEN = Page(TALL_PANEL, (1240, 660))
SLIDE = Page((860, 900), (560, 600))  # its boxes may be scaled down


def at_step(picture: Picture, highlight: Highlight, step: int, page: Page = SCREEN) -> str:
    level = picture.richest_level(page.boxes)
    if level == "bands":
        bands = picture.bands_of_size(page.bands)
        overlay = bands.overlay(highlight, step, is_still=True)
        return _framed(
            picture, f"{overlay.behind}{bands.svg(step)}{overlay.svg}", bands.bounds, True
        )
    _, boxes = picture.scenes(highlight.current)[level]
    overlay = boxes.overlay(highlight, step)
    corners = np.array([boxes.bounds, overlay.focus or boxes.bounds])
    bounds = [*corners[:, :2].min(0).tolist(), *corners[:, 2:].max(0).tolist()]
    return _framed(picture, f"{boxes.svg(step)}{overlay.svg}", bounds, False)


def all_boxes(picture: Picture) -> str:
    """A finished tree with every node in full, however large that makes it."""
    boxes = picture.all_boxes()
    return _framed(picture, boxes.svg(0), boxes.bounds, False)
