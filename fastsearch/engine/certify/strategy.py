"""The text of a win's proof, from a packed strategy. docs/proofs.md has the format."""

from functools import cache

from ...core.move import Move, moves_in
from ...proofs.prooffile import VERSION, WinClaim
from ..runtime.workers import Workers, boards


def format_proof(workers: Workers, claim: WinClaim, packed: bytes) -> tuple[str, int]:
    """The text, and the number of its steps. Some step of `packed` must win the claim."""
    position, board = claim.position, claim.position.rules.board
    winning = claim.winner is position.turn
    packed, places = workers.strategies.extract(packed, *boards(position), winning)
    names = {cell: str(Move(place)) for cell, place in places.items()}

    @cache
    def listed(cells: int) -> str:
        return ",".join(names[cell] for cell in moves_in(cells))

    words, at, steps = memoryview(packed).cast("Q").tolist(), 0, []
    while at < len(words):
        end = at + 1 + (2 * (words[at] >> 8) or 1)
        steps.append(words[at:end])
        at = end
    lines, total = [], len(steps)
    for index, (head, *rest) in enumerate(steps):
        number = total - index
        move = names[head & 255] if winning or number > 1 else "-"
        if len(rest) == 1:
            lines.append(f"{number} {move} with {listed(rest[0])}")
            continue
        # The quickest answer comes first, and meets the most replies.
        left, answers = board & ~rest[0], ""
        for word in range(2, len(rest), 2):
            left &= ~rest[word]
            answers += f" {listed(rest[word] & board)}={total - rest[word + 1]}"
        unanswered = f" {listed(left)}=-" if left else ""
        lines.append(f"{number} {move}{answers}{unanswered} *={total - rest[1]}")
    header = (
        f"fastsearch proof {VERSION}\nrules {position.rules}\nposition {position}\nclaim {claim}"
    )
    return "\n".join([header, *reversed(lines), ""]), total
