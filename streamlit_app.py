"""The entry script. Streamlit imports it once to find `app`, and then runs it for every click."""

import streamlit as st

from linreg_lab.app import server, visit
from linreg_lab.ui import host

if __name__ == "__main__":
    visit.run()
else:
    host.prepare_process()
    app = st.App(__file__, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
