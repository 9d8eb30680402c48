"""The entry script. It only routes; the pages are in pages/."""

from linreg_app.ui import visit

visit.run()
