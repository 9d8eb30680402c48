"""The dashboard and the command: what lies between a file and `linreg_core`."""
