"""Packs data to travel inside an HTML file, where the template `unpack.js` reads it."""

import base64
import gzip
import json


def pack(data: object) -> str:
    """JSON, gzipped, in Base64. The same data always gives the same text."""
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()
