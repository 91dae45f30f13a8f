"""The libraries that can change a result."""

from importlib.metadata import version

LIBRARIES = (
    "audiomentations", "av", "fast-mp3-augment", "numpy", "onnxruntime", "pedalboard", "piper-tts",
    "pyloudnorm", "pyroomacoustics", "python-stretch", "scikit-learn", "scipy", "soundfile", "soxr",
    "torch", "transformers", "visqol-python",
)  # fmt: skip


def differences(recorded: dict[str, str]) -> str:
    """Those whose installed version is not the recorded one, in words."""
    return ", ".join(
        f"{name} is {found}, not {recorded[name]}"
        for name in LIBRARIES
        if name in recorded and (found := version(name)) != recorded[name]
    )
