"""The player's messages as JSON."""

import msgspec
import numpy as np


def _plain(value: object) -> object:
    """msgspec knows neither NumPy's numbers nor Jinja's subclass of str."""
    return value.item() if isinstance(value, np.generic) else str.__str__(value)


encode = msgspec.json.Encoder(enc_hook=_plain).encode
