import sys

from linreg_lab.command import main

sys.exit(main())
