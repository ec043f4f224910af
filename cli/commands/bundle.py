"""`fastsearch bundle`: a folder for a lab's computers."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from fastsearch.core.rules import FOUR

from ..display.progress import progress_bar
from ..display.terminal import command_line
from ..main import BUNDLED_COMMANDS


def bundle(
    out: Annotated[str, typer.Option("--out", metavar="DIR", help="Folder to write.")],
    main_game: Annotated[
        bool, typer.Option("--main-game", help="Leave out other rules, which is much quicker.")
    ] = False,
) -> None:
    """Write a folder that plays without Python, for a lab's computers.

    Make it on the lab's kind of system: Linux, Windows or a Mac. It takes a few minutes, and needs
    the extra: pip install ".[bundle]"

    \b
    Example:
      fastsearch bundle --out stick
    """
    from fastsearch.engine.prebuilt import ALL_RULES, build_kernels

    from ..bundle.destination import check_destination, deliver
    from ..bundle.packing import FILES, PROGRAM, pack, require_tools, try_out

    folder, wanted = Path(os.path.expanduser(out)), [FOUR] if main_game else ALL_RULES
    check_destination(folder)
    require_tools()
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        progress_bar("Bundling", "steps", 1 + len(wanted)) as advance,
    ):
        packed = pack(Path(scratch), BUNDLED_COMMANDS)
        advance(1, "packed Python")
        for done, rules in enumerate(build_kernels(packed / FILES / "fastsearch", wanted), 2):
            advance(done, f"compiled the search for {rules}")
        try_out(packed)
        size = deliver(packed, folder)
    print(f"Wrote {size / 1e6:.0f} MB to {folder}. Keep {PROGRAM} and {FILES} together.")
    print(f"To play: {command_line([os.path.join(folder, PROGRAM)])}")
