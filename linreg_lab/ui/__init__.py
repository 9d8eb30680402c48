"""The widgets. Apart from the pages, only this package imports streamlit."""
