"""A checker of draw proofs that follows docs/proofs.md word for word, and imports no fastsearch."""

import gzip
import re
import struct

SLOTS = 524_288


class RefusedError(Exception):
    pass


def require(condition):
    if not condition:
        raise RefusedError


def cells_in(word):
    return frozenset(divmod(number, 8) for number in range(64) if word >> number & 1)


class PlainGame:
    def __init__(self, rules):
        rules = {"four": "8x8:4", "three": "4x4:3d"}.get(rules, rules)
        require(match := re.fullmatch(r"([3-8])x([3-8]):([3-5])(d?)", rules))
        self.rows, self.columns, k = map(int, match.groups()[:3])
        self.board = {(r, c) for r in range(self.rows) for c in range(self.columns)}
        ways = [(0, 1), (1, 0), *[(1, 1), (1, -1)] * bool(match[4])]
        runs = [
            {(r + i * down, c + i * right) for i in range(k)}
            for r, c in self.board
            for down, right in ways
        ]
        self.windows = [run for run in runs if run <= self.board]

    def played(self, mover, other, move):
        require(re.fullmatch("[a-h][1-8]", move))
        cell = "abcdefgh".index(move[0]), int(move[1]) - 1
        require(cell in self.board - mover - other)
        return other, mover | {cell}

    def position(self, text):
        """The stones of the side to move, and the other's."""
        mover, other = set(), set()
        if "/" in text:
            board, _, turn = re.sub(r"\d", lambda run: "." * int(run[0]), text).partition(" ")
            rows = board.split("/")
            require([len(row) for row in rows] == [self.columns] * self.rows)
            x, o = ({(r, c) for r, c in self.board if rows[r][c] == side} for side in "xo")
            require((len(x) - len(o), turn) in [(0, "x"), (1, "o")])
            mover, other = (x, o) if turn == "x" else (o, x)
        elif text != "-":
            for move in text.split(" "):
                mover, other = self.played(mover, other, move)
        require(mover | other != self.board)
        require(not any(window <= mover or window <= other for window in self.windows))
        return mover, other

    def mirrored(self, cells, m):
        cells = {(r, self.columns - 1 - c) if m & 1 else (r, c) for r, c in cells}
        cells = {(self.rows - 1 - r, c) if m & 2 else (r, c) for r, c in cells}
        return frozenset((c, r) if m & 4 else (r, c) for r, c in cells)

    def test(self, stones, open_cells, pairs, replies):
        parts = [stones, open_cells, *pairs]
        require(all(len(pair) == 2 for pair in pairs))
        require(sum(map(len, parts)) == len(self.board & set().union(*parts)))
        live = [w for w in self.windows if not w & stones and not any(p <= w for p in pairs)]
        require(all(len(window & open_cells) >= 2 for window in live))
        unanswered = cells_in(2**64 - 1).difference(*pairs)
        for their_stones, their_cells, their_pairs in replies:
            r = their_stones - stones
            new_pairs = [pair for pair in their_pairs if pair not in pairs]
            require(len(r) <= 1 and r.union(their_cells, *new_pairs) <= open_cells)
            unanswered &= r.union(their_cells, *their_pairs)
        for window in self.windows:
            if len(window - stones) == 1 and window - stones <= open_cells:
                unanswered &= window - stones
        require(not live or not unanswered)


def last_facts(game, data):
    require(len(data) % 8 == 0)
    words, slots = [word for (word,) in struct.iter_unpack("<Q", data)][::-1], {}
    while words:
        head = words.pop()
        slot, n, m, kind = head >> 24, head >> 16 & 255, head >> 8 & 255, head & 255
        require(slot < SLOTS)
        if kind == 1:
            require(m <= 32 and len(words) >= 2 + m)
            stones, open_cells, *pairs = (cells_in(words.pop()) for _ in range(2 + m))
            replies = [slots.get(slot + 1 + index) for index in range(n)]
            require(all(replies))
            game.test(stones, open_cells, pairs, replies)
        else:
            require(kind == 2 and not n and words and words[-1] in slots)
            require(m < (8 if game.rows == game.columns else 4))
            stones, open_cells, pairs = slots[words.pop()]
            stones, open_cells, *pairs = (game.mirrored(s, m) for s in (stones, open_cells, *pairs))
        slots[slot] = stones, open_cells, pairs
    return slots


def check(file):
    """Returns if the bytes prove what they claim."""
    lines = rb"fastsearch proof 2\nrules (.+)\nposition (.+)\nclaim "
    require(match := re.match(lines + rb"(?:no win|(draw|no loss) with (.+))\n", file))
    rules, position, kind, move = (text and text.decode() for text in match.groups())
    game = PlainGame(rules)
    start = game.position(position)
    needed = {} if kind == "no loss" else {0: start}
    if move:
        needed[1] = game.played(*start, move)
    slots = last_facts(game, gzip.decompress(file[match.end() :]))
    for slot, (attacker, defender) in needed.items():
        require(slot in slots)
        stones, open_cells, pairs = slots[slot]
        require(stones <= defender and not open_cells.union(*pairs) & (attacker | defender))
