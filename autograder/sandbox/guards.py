"""Confines the calling process. The only module that uses py-landlock and pyseccomp."""

import ctypes
import errno
import fcntl
import os
import socket
import termios
from pathlib import Path
from typing import Any

from autograder.sandbox.stand_ins import ignore_chmod_in
from autograder.sandbox.visible import readable_paths

# All else fails with EPERM: sockets, chmod, ptrace, setsid, setuid, mounts, keyrings, io_uring...
_HARMLESS_CALLS = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3
    pipe pipe2 sendfile copy_file_range fsync fdatasync ftruncate fadvise64 flock creat umask stat
    fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink
    symlinkat link linkat readlink readlinkat mmap munmap mremap mprotect madvise msync brk mbind
    membarrier poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom sendmsg recvmsg rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend
    rt_sigtimedwait sigaltstack pause alarm getitimer setitimer restart_syscall nanosleep
    clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom
    sysinfo uname futex set_robust_list set_tid_address rseq arch_prctl sched_yield
    sched_getaffinity getcpu getpid getppid gettid getuid geteuid getgid getegid getgroups getpgrp
    getpgid getsid execve wait4 waitid exit exit_group getsockname getsockopt shutdown
"""
# The other commands of these two calls can send signals or reach devices.
_FCNTL = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC),
    *(fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL),
    *(fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW),  # SQLite locks its file.
)
_IOCTL = (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD)

# From linux/capability.h and linux/sched.h.
_CAPABILITY_VERSION_3 = 0x20080522
_NEW_NAMESPACES = 0x7E020000


class Guards:
    """Prepared once in the fork server, and applied in each fork."""

    def __init__(self, secrets: list[Path]) -> None:
        self._trees, self._listed = readable_paths(secrets)
        self._filter: Any = None
        self._missing: list[str] = []
        try:
            import py_landlock

            py_landlock.get_abi_version()
        except Exception as error:
            self._missing.append(f"Landlock is not available ({error})")
            self._trees = []
        try:
            self._filter = _base_filter(gated=True)
        except Exception as error:
            self._missing.append(f"seccomp is not available ({error})")

    def apply(self, scratch: Path) -> tuple[list[str], int | None]:
        """Confine this process. Returns what could not be applied, and the spawn gate's handle."""
        missing, gate = list(self._missing), None
        try:
            if self._trees:
                self._restrict_files(scratch)
            if self._filter:
                _drop_capabilities()
                gate = self._restrict_calls()
                ignore_chmod_in(scratch)
        except Exception as error:
            missing.append(f"a guard could not be applied ({error})")
        return missing, gate

    def _restrict_files(self, scratch: Path) -> None:
        import py_landlock as landlock
        from py_landlock import AccessFs as Access
        from py_landlock.abi import get_supported_fs
        from py_landlock.prctl import set_no_new_privs

        handled = get_supported_fs(landlock.get_abi_version())
        read = Access.READ_FILE | Access.EXECUTE
        devices = Access.MAKE_CHAR | Access.MAKE_BLOCK | Access.IOCTL_DEV
        rules = [(path, read | Access.READ_DIR if path.is_dir() else read) for path in self._trees]
        rules += [(path, Access.READ_DIR) for path in self._listed]
        rules += [
            (Path("/proc/self"), Access.READ_FILE | Access.READ_DIR),
            (Path(os.devnull), Access.READ_FILE | Access.WRITE_FILE),
            (scratch, handled & ~devices),
        ]
        ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=handled))
        for path, access in rules:
            # procfs may forget an inode, and the rule with it, unless it stays open.
            handle = os.open(path, os.O_PATH | os.O_CLOEXEC)
            landlock.add_rule(ruleset, landlock.PathBeneathAttr(access, handle))
            if not path.is_relative_to("/proc"):
                os.close(handle)
        set_no_new_privs()
        landlock.restrict_self(ruleset, None)
        os.close(ruleset)

    def _restrict_calls(self) -> int | None:
        import pyseccomp as seccomp

        try:
            _load(self._filter)
        except OSError:
            # A process tree has room for one listener, and WSL2's mirrored networking takes it.
            # The examiner then counts the worker's processes, where it would have gated them.
            _load(_base_filter(gated=False))
            return None
        return int(seccomp._libseccomp.seccomp_notify_fd(self._filter._filter))


def _load(rules: Any) -> None:
    import pyseccomp as seccomp

    me = os.getpid()
    for call, target in (("kill", me), ("kill", 0), ("tgkill", me)):
        rules.add_rule(seccomp.ALLOW, call, seccomp.Arg(0, seccomp.EQ, target))
    rules.load()


def _base_filter(gated: bool) -> Any:
    import pyseccomp as seccomp

    seccomp.get_api()
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(action: int, call: str, *conditions: Any) -> None:
        # A negative number means that this architecture has no such call.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:
            rules.add_rule(action, call, *conditions)

    for call in _HARMLESS_CALLS.split():
        add(seccomp.ALLOW, call)
    spawn = seccomp.NOTIFY if gated else seccomp.ALLOW
    add(spawn, "fork")
    add(spawn, "vfork")
    add(spawn, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, _NEW_NAMESPACES, 0))
    add(seccomp.ERRNO(errno.ENOSYS), "clone3")  # The C library then falls back on clone.
    # asyncio needs a pair of streams, which can reach nothing but each other.
    stream = seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM)
    add(seccomp.ALLOW, "socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), stream)
    # Copying a file ends with these. They report success, or that there is nothing to copy.
    for call in ("utimensat", "fchmod"):
        add(seccomp.ERRNO(0), call)
    for call in ("listxattr", "llistxattr", "flistxattr"):
        add(seccomp.ERRNO(errno.ENOTSUP), call)
    # Its own limits alone. With no capability, it cannot raise a hard one.
    add(seccomp.ALLOW, "prlimit64", seccomp.Arg(0, seccomp.EQ, 0))
    for call, commands in (("fcntl", _FCNTL), ("ioctl", _IOCTL)):
        for command in commands:
            add(seccomp.ALLOW, call, seccomp.Arg(1, seccomp.EQ, command))
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for call, flags in (("open", 1), ("openat", 2)):
        for mask, value in ((os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)):
            add(seccomp.ALLOW, call, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value))
    return rules


def _drop_capabilities() -> None:
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    if ctypes.CDLL(None, use_errno=True).capset(header, (ctypes.c_uint32 * 6)()) != 0:
        raise OSError(ctypes.get_errno(), "capset failed")
