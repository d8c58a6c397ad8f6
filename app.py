"""DTree Lab. Start it with `dtree`, or with `streamlit run app.py`."""

from dtree_core.ui.shell import navigate

navigate().run()
