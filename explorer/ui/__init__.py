"""Everything that knows Streamlit: the server, the sidebar, settings, caches and the canvas."""
