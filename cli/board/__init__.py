"""The analysis board: a local web server, and the page that it serves from `static/`."""
