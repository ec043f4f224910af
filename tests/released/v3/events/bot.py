import helper


class Bot:
    def choose(self, position, limits):
        return position.legal_moves()[helper.PICK]
