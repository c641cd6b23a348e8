"""The full-screen client of `tienlen play`. It holds no rules: the server judges each move."""
