"""Starting the app's server."""

from dtree_core.data.home import HOME
from dtree_core.explain.words import Words


def serve(table: str | None, port: int | None, host: str, no_browser: bool, words: Words) -> None:
    if table:
        from dtree_core.api import read_table
        from dtree_core.data.prepare import prepare

        prepare(read_table(table))

    from streamlit.web.cli import main as streamlit

    # The other settings are in .streamlit/config.toml, which Streamlit finds beside app.py.
    flags = {"server.address": host, "server.port": port, "server.headless": no_browser}
    flags |= {"browser.serverAddress": host, "browser.gatherUsageStats": False}
    arguments = [f"--{name}={value}" for name, value in flags.items() if value is not None]
    streamlit(["run", str(HOME / "app.py"), *arguments, *(["--", table] if table else [])])
