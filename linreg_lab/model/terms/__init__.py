"""How columns of the file become columns of the design matrix."""
