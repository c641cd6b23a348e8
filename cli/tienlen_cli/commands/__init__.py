"""One file for each command of `tienlen`."""
