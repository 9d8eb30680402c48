"""The entry script. It only routes; the pages are in pages/."""

from linreg_lab.shell import visit

visit.run()
