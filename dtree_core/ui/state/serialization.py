"""A workspace as JSON for the browser, and as one archive with its files."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

import msgspec

from dtree_core.data.limits import MAX_KEPT_MEGABYTES
from dtree_core.data.notes import Refusal
from dtree_core.explain.translator import LANGUAGES
from dtree_core.teaching.exercises import is_sample
from dtree_core.trees.cancellation import make_room
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.choices import SCREENS
from dtree_core.ui.state.workspace import Workspace

FORMAT, VERSION = "dtree-lab-workspace", 1
MANIFEST = "workspace.json"
MAX_UNPACKED = (MAX_KEPT_MEGABYTES + 10) * 2**20


def dumps(workspace: Workspace) -> str:
    """The workspace as JSON, with a digest in place of each file."""
    fields = msgspec.to_builtins(workspace, enc_hook=lambda blob: blob.digest)
    return json.dumps({"format": FORMAT, "version": VERSION, **fields})


def loads(text: str | bytes, find: Callable[[str], Blob] = Blob.absent) -> Workspace:
    """Read and validate a workspace's JSON. `find` returns the file that has a digest."""
    try:
        fields: dict[str, Any] = json.loads(text)
        if fields["format"] == FORMAT and fields["version"] > VERSION:
            raise Refusal("storage.newer", version=fields["version"], known=VERSION)
        workspace = msgspec.convert(fields, Workspace, dec_hook=lambda _, digest: find(str(digest)))
    except Refusal:
        raise
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Refusal("storage.damaged") from None
    sources = [table.source for table in workspace.tables]
    sound = (
        (fields["format"], fields["version"]) == (FORMAT, VERSION)
        and workspace.lang in LANGUAGES
        and workspace.screen in SCREENS
        and workspace.find(workspace.current)
        and all(is_sample(each.sample) if each.sample else each.file for each in sources)
    )
    if not sound:
        raise Refusal("storage.damaged")
    return workspace


def pack(workspace: Workspace) -> bytes:
    make_room(sum(len(file.content) for file in workspace.files))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, dumps(workspace))
        for file in sorted(workspace.files, key=lambda file: file.digest):
            archive.writestr(f"files/{file.digest}", file.content)
    return packed.getvalue()


def is_packed(content: bytes) -> bool:
    """Test the name of the archive's first member, so that a truncated one is recognised too."""
    return content.startswith(b"PK\x03\x04") and content.startswith(MANIFEST.encode(), 30)


def unpack(content: bytes) -> Workspace:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > MAX_UNPACKED:
                raise Refusal("storage.full", limit=MAX_KEPT_MEGABYTES)
            make_room(size)
            names = [name for name in archive.namelist() if name.startswith("files/")]
            files = {blob.digest: blob for blob in map(Blob, map(archive.read, names))}
            return loads(archive.read(MANIFEST), files.__getitem__)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError):
        raise Refusal("storage.damaged") from None
