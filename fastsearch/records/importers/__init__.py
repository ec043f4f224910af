"""Games as other people and programs write them. `games` picks the importer for a text.

A game is read rightly or refused. So each line that might hold a move or a stone must be accounted
for: it is part of the game, or it is named in a notice and cannot be part of the game, or the
text is refused with that line's number.
"""
