import sys

import pytest


@pytest.fixture(autouse=True)
def no_served_table(monkeypatch):
    """The app takes the command's first argument for everyone's table."""
    monkeypatch.setattr(sys, "argv", ["app.py"])
