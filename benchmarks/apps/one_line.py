__import__("streamlit").write("Ready")
