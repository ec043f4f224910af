class Bot:
    def choose(self, position, limits):
        return position.legal_moves()[0] if position.stones < 4 else None
