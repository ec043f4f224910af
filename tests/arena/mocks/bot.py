"""A bot that takes the first empty cell."""


class Bot:
    def choose(self, position, limits):
        return position.legal_moves()[0]
