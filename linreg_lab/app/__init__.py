"""The dashboard as a whole: its server, routing, links, sidebar and banner."""
