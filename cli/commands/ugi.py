"""`fastsearch ugi`: the engine as a tournament bot."""

import sys

from fastsearch.core.rules import FOUR

from ..options import DEFAULT_HASH_MB, HashOption, RulesOption, SeedOption, ThreadsOption


def ugi(
    rules: RulesOption = FOUR,
    threads: ThreadsOption = None,
    hash_mb: HashOption = DEFAULT_HASH_MB,
    seed: SeedOption = None,
) -> None:
    """Speak the UGI tournament protocol on standard input and output."""
    from ..ugi.reading import UgiOptions, command_lines
    from ..ugi.session import UgiSession

    session = UgiSession(UgiOptions(hash_mb, threads or 1, rules), seed)
    session.serve(command_lines(sys.stdin))
