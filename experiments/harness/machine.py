"""What the times were taken on."""

import datetime
import os
import platform
import re
from pathlib import Path

from .process import Report
from .programs import emst


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    found = cpuinfo.exists() and re.search(r"^model name\s*: (.+)", cpuinfo.read_text(), re.M)
    return found[1] if found else platform.machine()


def describe() -> Report:
    info = emst("info")
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return {
        "date": datetime.date.today().isoformat(),
        "processor": _processor(),
        "threads": info["threads"],
        "isa": info["isa"],
        "memory_gib": round(memory / 2**30, 1),
        "gpu": info.get("gpu_name", ""),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "emst": info["version"],
    }
