"""A file's bytes, identified by their SHA-256 digest."""

from hashlib import sha256


class Blob:
    """Blobs are equal if their bytes are. One that `is_public` is served to every visitor."""

    def __init__(self, content: bytes, is_public: bool = False) -> None:
        self.content, self.is_public = content, is_public
        self.digest = sha256(content).hexdigest()

    @classmethod
    def absent(cls, digest: str) -> "Blob":
        """A placeholder for a file whose bytes are not here. It can only be compared."""
        blob = cls(b"")
        blob.digest = digest
        return blob

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Blob) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"Blob({self.digest})"
