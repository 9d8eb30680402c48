"""The entry script. It only routes; the pages are in pages/."""

from linreg_lab.ui import visit

visit.run()
