"""The script that restricts its own process, and then becomes the program.

    launcher.py MEANS MEMORY PROCESSES FILE_SIZE [GRANT]... -- WORD...

A GRANT is `read=PATH`, `write=PATH`, `share=PATH`, or `executables` to let a linker make them.
It runs before every program, so it imports little, and nothing of the package.
"""

import ctypes
import errno
import os
import resource
import signal
import struct
import sys

_CANNOT_START = 126
_NOBODY = 65534
_CAP_DAC_OVERRIDE, _CAP_FOWNER = 1, 3
_PR_SET_SECCOMP, _PR_SET_SECUREBITS, _PR_SET_NO_NEW_PRIVS, _PR_CAP_AMBIENT = 22, 28, 38, 47

# Landlock, as in <linux/landlock.h>. Its calls have the same numbers on every processor.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_FILE = 1, 1 << 1, 1 << 2, 1 << 3, 1 << 5
_MAKE_CHAR, _MAKE_REG, _MAKE_BLOCK = 1 << 6, 1 << 8, 1 << 11
_FIRST_RIGHTS, _REFER, _TRUNCATE, _RESOLVE_UNIX = (1 << 13) - 1, 1 << 13, 1 << 14, 1 << 16
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_SCOPES = 3  # abstract sockets, and signals
_REFER_ABI, _TRUNCATE_ABI, _SCOPES_ABI, _SOCKETS_ABI = 2, 3, 6, 9
_RIGHTS = {
    "read": _EXECUTE | _READ_FILE | _READ_DIR,
    "write": ~(_MAKE_CHAR | _MAKE_BLOCK),
    "share": _WRITE_FILE | _READ_FILE | _MAKE_REG | _REMOVE_FILE | _TRUNCATE,  # but not to list it
}
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty")
# Not all of /proc, which has the command lines of the teacher's processes.
_PROC = ("self", "cpuinfo", "meminfo", "stat", "loadavg", "uptime", "cgroups", "sys/vm")

# seccomp closes what Landlock leaves open. Each call has its numbers on x86-64 and on ARM64.
_PROCESSORS = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
Call = tuple[int, int | None]
_SOCKET, _SOCKETPAIR, _FCNTL, _OPEN, _OPENAT = (41, 198), (53, 199), (72, 25), (2, None), (257, 56)
_KILL = (62, 129)
_NEW_GROUP = {"setsid": (112, 157), "setpgid": (109, 154)}
_MISSING = {
    "io_uring_setup": (425, 425),  # which would open sockets unseen
    "openat2": (437, 437),
    "memfd_create": (319, 279),  # memory that no count would show
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
}
_SHARED_WITH_ALL = {
    **{"shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195)},
    **{"semget": (64, 190), "semop": (65, 193), "semctl": (66, 191), "semtimedop": (220, 192)},
    **{"msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187)},
    **{"mq_open": (240, 180), "mq_unlink": (241, 181)},
}
_ATTRIBUTES: dict[str, Call] = {
    **{"chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54)},
    **{"utime": (132, None), "utimes": (235, None), "futimesat": (261, None)},
    **{"utimensat": (280, 88), "setxattrat": (463, 463), "removexattrat": (466, 466)},
    **{"setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7)},
    **{"removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16)},
    **{"file_setattr": (469, 469), "setpriority": (141, 140), "ioprio_set": (251, 30)},
}
# With the place of the mode among the arguments.
_CHMOD: dict[Call, int] = {(90, None): 1, (91, 52): 1, (268, 53): 2, (452, 452): 2}
_ON_A_PROCESS = {
    **{"prlimit64": (302, 261), "sched_setaffinity": (203, 122), "sched_setparam": (142, 118)},
    **{"sched_setscheduler": (144, 119), "sched_setattr": (314, 274)},
}
_SIGNALS = {
    **{"kill": _KILL, "tkill": (200, 130), "tgkill": (234, 131), "pidfd_open": (434, 434)},
    **{"rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240)},
}
_TRUNCATE_CALL = (76, 45)
_AF_UNIX, _AF_VSOCK, _SOCK_STREAM, _SOCK_SEQPACKET, _F_SETOWN, _F_SETOWN_EX = 1, 40, 1, 5, 8, 15
_LOAD, _AND, _EQUALS, _AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06  # instructions of BPF
_ALLOW, _PRETEND = 0x7FFF0000, 0x50000  # the second returns the error that is added to it
_REFUSE, _LACK = _PRETEND + errno.EPERM, _PRETEND + errno.ENOSYS

_libc = ctypes.CDLL(None, use_errno=True)


class _Filter:
    """A seccomp program. Calls that no rule decides are allowed."""

    def __init__(self) -> None:
        self._column, architecture = _PROCESSORS[os.uname().machine]
        self._code = [(_LOAD, 0, 0, 4), (_EQUALS, 1, 0, architecture), (_RETURN, 0, 0, _LACK)]
        # The x32 calls are the same ones under other numbers.
        self._code += [(_LOAD, 0, 0, 0), (_AT_LEAST, 0, 1, 1 << 30), (_RETURN, 0, 0, _LACK)]

    def rule(
        self,
        call: Call,
        result: int,
        argument: int = 0,
        test: int = _AT_LEAST,
        value: int = 0,
        mask: int = 0xFFFFFFFF,
    ) -> None:
        """Give `result` if the `argument`, under `mask`, passes the `test` against `value`."""
        if (number := call[self._column]) is not None:
            self._code += [(_LOAD, 0, 0, 0), (_EQUALS, 0, 4, number)]
            self._code += [(_LOAD, 0, 0, 16 + 8 * argument), (_AND, 0, 0, mask)]
            self._code += [(test, 0, 1, value), (_RETURN, 0, 0, result)]

    def only_on_later_processes(self, call: Call) -> None:
        """Refuse it for processes that are older than this one, as the referee's are."""
        self.rule(call, _ALLOW, 0, _EQUALS, 0)
        self.rule(call, _REFUSE, 0, _AT_LEAST, 1 << 31)  # a group, or all
        self.rule(call, _ALLOW, 0, _AT_LEAST, os.getpid())
        self.rule(call, _REFUSE)

    def install(self) -> None:
        code = [*self._code, (_RETURN, 0, 0, _ALLOW)]
        program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in code))
        header = struct.pack("HP", len(code), ctypes.addressof(program))
        _call("prctl", _PR_SET_SECCOMP, 2, header)


def main(arguments: list[str]) -> None:
    end = arguments.index("--")
    means, memory, processes, file_size, *grants = arguments[:end]
    words = arguments[end + 1 :]
    try:
        if sys.platform == "linux":
            _restrict(means, grants)
    except OSError as error:
        _fail(error.strerror or str(error))
    limits = {resource.RLIMIT_NPROC: int(processes), resource.RLIMIT_FSIZE: int(file_size)}
    limits[resource.RLIMIT_CORE] = 0
    if sys.platform == "linux":  # not the address space, of which a JVM reserves far more
        limits[resource.RLIMIT_DATA] = int(memory)
    for limit, most in limits.items():
        if not 0 <= resource.getrlimit(limit)[1] <= most:
            resource.setrlimit(limit, (most, most))
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(words[0], words)
    except OSError as error:
        _fail(f"{words[0]}: {error.strerror}")


def _restrict(means: str, grants: list[str]) -> None:
    known = os.uname().machine in _PROCESSORS and sys.maxsize > 1 << 32
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if means == "LANDLOCK":
        if not known:
            raise OSError(f"fastsearch cannot close the network on {os.uname().machine}")
        abi = _landlock_abi()
        _give_up_root([_CAP_DAC_OVERRIDE])
        _landlock(abi, [grant for grant in grants if "=" in grant])
        _beside_landlock(_common_filter(), abi, "executables" in grants).install()
    else:
        _give_up_root([_CAP_DAC_OVERRIDE, _CAP_FOWNER])
        if means == "BUBBLEWRAP" and known:
            _common_filter().install()


def _give_up_root(kept: list[int]) -> None:
    """Root is exempt from the limit on processes. So become `nobody`, with the `kept` rights."""
    if os.getuid():
        return
    try:
        _call("prctl", _PR_SET_SECUREBITS, 4, 0, 0, 0)  # a change of user keeps the rights
        os.setresuid(_NOBODY, _NOBODY, _NOBODY)
    except OSError:  # a container may have no other user
        kept = []
    rights = sum(1 << right for right in kept)
    sets = struct.pack("6I", rights, rights, rights, 0, 0, 0)
    _call("capset", struct.pack("Ii", 0x20080522, 0), sets)
    for right in kept:
        _call("prctl", _PR_CAP_AMBIENT, 2, right, 0, 0)


def _landlock_abi() -> int:
    try:
        return _call("syscall", _CREATE_RULESET, 0, 0, 1)
    except OSError as error:
        causes = {
            errno.ENOSYS: "this kernel was built without it, is older than 5.13, or hides it",
            errno.EOPNOTSUPP: "this kernel was started without it",
        }
        raise OSError(causes.get(error.errno or 0, f"it is refused: {error.strerror}")) from None


def _landlock(abi: int, paths: list[str]) -> None:
    handled = _FIRST_RIGHTS
    for right, since in (
        (_REFER, _REFER_ABI),
        (_TRUNCATE, _TRUNCATE_ABI),
        (_RESOLVE_UNIX, _SOCKETS_ABI),
    ):
        if abi >= since:
            handled |= right
    scopes = _SCOPES if abi >= _SCOPES_ABI else 0
    ruleset = _call("syscall", _CREATE_RULESET, struct.pack("3Q", handled, 0, scopes), 24, 0)
    terminals = [os.ttyname(stream) for stream in range(3) if os.isatty(stream)]
    paths = [*paths, *(f"write={device}" for device in (*_DEVICES, *terminals))]
    for each in [*paths, *(f"read=/proc/{name}" for name in _PROC)]:
        kind, _, path = each.partition("=")
        try:
            opened = os.open(path, os.O_PATH)
        except OSError:
            continue
        rights = _RIGHTS[kind] & (handled if os.path.isdir(path) else handled & _FILE_RIGHTS)
        _call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, opened), 0)
        # In /proc, and on Windows's drives under WSL, a rule holds only while its folder is open.
        if os.path.isdir(path) and (kind == "write" or path.startswith(("/proc/", "/mnt/"))):
            os.set_inheritable(opened, True)
        else:
            os.close(opened)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)


def _common_filter() -> _Filter:
    calls = _Filter()
    for call in _NEW_GROUP.values():  # it stays in the group that is measured and killed
        calls.rule(call, _PRETEND)
    for call in _MISSING.values():
        calls.rule(call, _LACK)
    calls.rule(_SOCKET, _REFUSE, 0, _EQUALS, _AF_VSOCK)  # to the host of a virtual machine
    return calls


def _beside_landlock(calls: _Filter, abi: int, executables: bool) -> _Filter:
    call: Call
    if abi >= _SOCKETS_ABI:
        calls.rule(_SOCKET, _ALLOW, 0, _EQUALS, _AF_UNIX)
    calls.rule(_SOCKET, _REFUSE)
    for connected in _SOCK_STREAM, _SOCK_SEQPACKET:  # a pair for datagrams could send to any socket
        calls.rule(_SOCKETPAIR, _ALLOW, 1, _EQUALS, connected, mask=0xF)
    calls.rule(_SOCKETPAIR, _REFUSE)
    for call in _SHARED_WITH_ALL.values():
        calls.rule(call, _REFUSE)
    for call in _ON_A_PROCESS.values():
        calls.only_on_later_processes(call)
    # Landlock does not guard a file's attributes, and copying a file sets them in passing.
    for call in _ATTRIBUTES.values():
        calls.rule(call, _PRETEND)
    os.umask(0o077)  # so that a linker asks for the one mode that opens a file to nobody else
    for call, mode in _CHMOD.items():
        if executables:
            calls.rule(call, _ALLOW, mode, _EQUALS, 0o700, mask=0o7777)
        calls.rule(call, _PRETEND)
    if abi < _SCOPES_ABI:
        for call in _SIGNALS.values():
            calls.only_on_later_processes(call)
        for owner in _F_SETOWN, _F_SETOWN_EX:
            calls.rule(_FCNTL, _REFUSE, 1, _EQUALS, owner)
    if abi < _TRUNCATE_ABI:
        calls.rule(_TRUNCATE_CALL, _REFUSE)
        for call, flags in (_OPEN, 1), (_OPENAT, 2):
            for unwritten in os.O_RDONLY, os.O_ACCMODE:
                mask = os.O_TRUNC | os.O_ACCMODE
                calls.rule(call, _REFUSE, flags, _EQUALS, os.O_TRUNC | unwritten, mask)
    return calls


def _call(function: str, *arguments: int | bytes) -> int:
    given = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    if (result := int(getattr(_libc, function)(*given))) < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def _fail(cause: str) -> None:
    os.write(2, os.fsencode(f"{cause}\n"))
    os._exit(_CANNOT_START)


if __name__ == "__main__":
    main(sys.argv[1:])
