"""Files as one zip file, with no dates in it, so that the same files give the same bytes."""

import io
import zipfile
from collections.abc import Mapping


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16  # its permissions
            archive.writestr(member, file, zipfile.ZIP_DEFLATED)
    return content.getvalue()
