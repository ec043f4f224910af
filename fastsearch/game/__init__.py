"""A game or a puzzle in progress, for any front: the terminal, UGI, the referee or a web page."""
