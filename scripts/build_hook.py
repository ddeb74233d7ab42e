"""Compiles the kernel into the wheel, so that the first run need not. Hatchling runs this, and it needs no C compiler.

VWS_PROCESSORS chooses what to compile for: LLVM's names between commas, `native` for this machine, or `none`.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_COMPILE = "from vws_core.kernel import machine_code, warm_up; warm_up(); print(machine_code.file_ending())"
_X86_LEVELS = "x86-64-v3,x86-64-v4"


def processors() -> list[str]:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    chosen = os.environ.get("VWS_PROCESSORS") or (_X86_LEVELS if is_x86 else "generic")
    return [] if chosen == "none" else chosen.split(",")


def start_compiling(root: Path, folder: Path, processor: str) -> "subprocess.Popen[str]":
    """Numba compiles for one processor in a process."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["NUMBA_CACHE_DIR"] = str(folder)
    if processor != "native":
        environment |= {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": ""}
    command = [sys.executable, "-B", "-c", f"import sys; sys.path.insert(0, {str(root)!r}); {_COMPILE}"]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


class KernelHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # Its sources are about to change.
            return
        root = Path(self.root)
        folder = root / "build" / "kernel"  # It stays, so a second build compiles nothing.
        compilers = {processor: start_compiling(root, folder, processor) for processor in processors()}
        for processor, compiler in compilers.items():
            ending = compiler.communicate()[0].strip()
            if compiler.returncode:
                self.app.display_warning(f"The kernel did not compile for {processor}. It will compile on first use.")
                continue
            for file in folder.glob(f"*{ending}"):
                build_data["force_include"][str(file)] = f"vws_core/kernel/compiled/{file.name}"
            # The code is for one kind of machine and one version of Python, and the wheel's name must say so.
            build_data["infer_tag"] = True
            build_data["pure_python"] = False
