"""Links the archive that suits a PlatformIO board, whose own search ignores the float ABI."""

import sys
from pathlib import Path
from typing import Any


def folder_for(src: Path, mcu: str, flags: list[str]) -> Path | None:
    """The folder that the Arduino IDE would use, from the chip's name or the compiler's flags."""
    values = dict(flag.split("=", 1) for flag in flags if "=" in flag)
    cpu = values.get("-mcpu", "").split("+")[0]
    architecture = values.get("-march", "").split("_")[0]
    for name in filter(None, (mcu, cpu, architecture)):
        pattern = "*-hard/libhcnn.a" if values.get("-mfloat-abi") == "hard" else "libhcnn.a"
        for archive in (src / name).glob(pattern):
            return archive.parent
    return None


def link(env: Any, src: Path) -> None:  # noqa: ANN401 - SCons has no types
    mcu = env.BoardConfig().get("build.mcu", "")
    folder = folder_for(src, mcu, env.subst("$CCFLAGS").split())
    if folder is None:
        sys.exit(f"hcnn has no archive for {mcu}; its README lists the boards")
    env.Append(LIBPATH=[str(folder)], LIBS=["libhcnn.a"])


# SCons runs this file with a function that adds to its globals.
if "Import" in globals():
    globals()["Import"]("env", "pio_lib_builder")
    link(globals()["env"], Path(globals()["pio_lib_builder"].src_dir))
