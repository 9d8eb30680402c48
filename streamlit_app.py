"""Navigation and the sidebar that all pages share."""

import streamlit as st

from linreg_app.ui import janitor, routing, server, sidebar, visit


def main() -> None:
    """Nothing here may be a global: this module outlives the visit, and would keep its upload."""
    server.skip_address_lookup()  # for `streamlit run`; linreg-lab has done it already
    st.set_page_config(page_title="linreg-lab", page_icon="📉", layout="wide")
    workspace = visit.begin()
    page = routing.navigation()
    visit.catch_up(workspace)
    sidebar.show(workspace)
    routing.run(page)
    janitor.forget_undrawn_widgets()


main()
