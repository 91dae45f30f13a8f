"""The hardware that trains a model, with nothing that names the machine, its user or the time."""

import os
import platform
import re
from pathlib import Path
from typing import Any

import torch

from earmark.models.shared.hardware import has_bfloat16


def _processor() -> str:
    """On Linux, `platform` gives only the architecture."""
    listing = Path("/proc/cpuinfo").read_text() if platform.system() == "Linux" else ""
    named = re.search(r"^model name\s*:\s*(.+)", listing, re.MULTILINE)
    return named[1] if named else platform.processor()


def describe_machine(device: torch.device) -> dict[str, Any]:
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": _processor(),
        "cores": os.cpu_count(),
        "gpu": torch.cuda.get_device_name(device) if device.type == "cuda" else None,
        "has_bfloat16": has_bfloat16(device),
    }
