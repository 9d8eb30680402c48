"""Streamlit's server, less its one outside request. As a program, it takes Streamlit's arguments.

When a page from another site tries to connect, Streamlit asks a web service for this machine's
public address, and no setting stops that. The app's own pages connect without it, by any address.
"""

from streamlit import net_util
from streamlit.web import cli


def skip_address_lookup() -> None:
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


if __name__ == "__main__":
    skip_address_lookup()
    cli.main(prog_name="streamlit")
