"""The usual way to animate in Streamlit, as a baseline: redraw a chart into `st.empty`."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

place, steps = st.empty(), np.arange(600)
for k in range(2, 600, 2):
    curves = [go.Scatter(x=steps[:k], y=0.99 ** (rate * steps[:k])) for rate in range(1, 13)]
    place.plotly_chart(go.Figure(curves).update_xaxes(range=[0, 600]))
