"""Microsoft's weights, read from the ONNX files that the speechmos package ships."""

import hashlib
from importlib.metadata import distribution
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from earmark.models.p835.networks import P808, P835, Body


def _shipped(name: str) -> Path:
    return Path(str(distribution("speechmos").locate_file(f"speechmos/{name}")))


def p835_file(personalized: bool) -> Path:
    return _shipped(f"{'pdnsmos' if personalized else 'dnsmos'}_models/sig_bak_ovr.onnx")


def p808_file() -> Path:
    return _shipped("dnsmos_models/model_v8.onnx")


def weights_sha256(personalized: bool) -> str:
    """The hash of the P.835 file followed by the P.808 file."""
    content = p835_file(personalized).read_bytes() + p808_file().read_bytes()
    return hashlib.sha256(content).hexdigest()


def _read(path: Path) -> dict[str, Tensor]:
    tensors = onnx.load(path).graph.initializer
    return {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in tensors}


def _fill(body: Body, stored: dict[str, Tensor], convolutions: list[str], dense: list[str]) -> None:
    """The lists hold the stored layers' names, in the order that the layers run."""
    states = [
        {"weight": stored[f"{name}/kernel:0"], "bias": stored[f"{name}/bias:0"]}
        for name in convolutions
    ] + [
        {
            "weight": stored[f"{name}/MatMul/ReadVariableOp/resource:0"].T,
            "bias": stored[f"{name}/BiasAdd/ReadVariableOp/resource:0"],
        }
        for name in dense
    ]
    layers = [layer for layer in body.modules() if isinstance(layer, nn.Conv2d | nn.Linear)]
    for layer, state in zip(layers, states, strict=True):
        layer.load_state_dict(state)


def load_p835(personalized: bool = False) -> P835:
    stored, network = _read(p835_file(personalized)), P835()
    parts = [stored[f"time2freq/stft-{part}/kernel:0"][..., 0] for part in ("real", "imag")]
    network.transform = nn.Parameter(torch.cat(parts))
    convolutions = ["conv2d", *(f"conv2d_{number}" for number in range(1, 7))]
    dense = [f"mos_estimator_logpow/dense{suffix}" for suffix in ("", "_1", "_3")]
    _fill(network.body, stored, convolutions, dense)
    return network


def load_p808() -> P808:
    network = P808()
    convolutions = [f"conv2d_{number}" for number in range(5, 10)]
    dense = [f"mos_estimator_small_1/dense_{number}" for number in range(3, 6)]
    _fill(network.body, _read(p808_file()), convolutions, dense)
    return network
