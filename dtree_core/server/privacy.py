"""The guards without which the server does not start: it stays offline, and off the disk."""

import streamlit as st

from dtree_core.data.limits import MAX_KEPT_MEGABYTES
from dtree_core.data.notes import Refusal


def install_guards() -> None:
    """Refuse if this version of Streamlit has lost a name that privacy depends on."""
    try:
        from dtree_core.server import internals

        missing = internals.missing_privacy_names()
    except ImportError as error:
        missing = [str(error)]
    if missing:
        raise Refusal("serve.no_guard", version=st.__version__, names=missing)
    internals.stay_offline()
    internals.keep_uploads_in_memory(2 * MAX_KEPT_MEGABYTES * 2**20)
