"""A UGI program that takes the first empty cell. Usage: ugi.py [FAULT [LOGFILE]]"""

import os
import subprocess
import sys
import time

fault, logfile = [*sys.argv[1:], "", ""][:2]
cells = [row + column for row in "abcdefgh" for column in "12345678"]
played = []
for line in sys.stdin:
    if logfile:
        with open(logfile, "a") as log:
            log.write(f"{os.getpid()} {line}")
    command, *words = line.split()
    if command == "ugi" and fault != "mute":
        print("id name mock\noption name Hash type spin default 16 min 1 max 64")
        print("option name Own Book type check default false\noption name Rules type string")
        print("option name Style type combo default Solid var Solid var Very Bold\nugiok")
    elif command == "isready":
        print("readyok")
    elif command == "position":
        played = words
    elif command == "quit":
        break
    elif command == "go":
        if fault == "noisy":
            print("bestmove z9\n" + "." * 100_000, end="", file=sys.stderr, flush=True)
        if fault == "helper":
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
            sys.exit(3)
        if fault == "slow":
            time.sleep(0.2)
        if fault == "crash":
            sys.exit(4)
        if fault == "silent":
            time.sleep(120)
        move = "0000" if fault == "null" else next(cell for cell in cells if cell not in played)
        print(f"info string bestmove h8 is no answer\nbestmove {move} ponder h8")
