import sys

from linreg_app.command import main

sys.exit(main())
