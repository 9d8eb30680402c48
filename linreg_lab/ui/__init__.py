"""What any feature's widgets use: the session, elements, and the workarounds for Streamlit."""
