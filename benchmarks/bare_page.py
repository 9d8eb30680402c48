"""A Streamlit page with one field and one line: the least that any answer can cost."""

import streamlit as st

st.text(f"α = {st.text_input('Learning rate α', '0.3')}")
