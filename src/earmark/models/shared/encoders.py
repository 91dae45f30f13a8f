"""Speech encoders. Each gives 8 vectors per 160 ms frame, from one layer or from all."""

import warnings
from typing import Any, Self

import torch
from pydantic import Field, model_validator
from torch import Tensor, nn
from torch.nn import functional

from earmark.audio.frames import FRAME_SAMPLES
from earmark.audio.spectra import mel_filters
from earmark.core.errors import EarmarkError
from earmark.core.model_cards import read_card
from earmark.core.pretrained import Pretrained
from earmark.core.schema import Schema
from earmark.models.shared.compact_layers import PATCH_VALUES, Spectral, Temporal, patches

STEPS_PER_FRAME = 8
STEP_SAMPLES = FRAME_SAMPLES // STEPS_PER_FRAME
COMPACT = "compact"
_WAVEFORM_FAMILIES = ("wavlm", "wav2vec2", "hubert")
_FILES = [["config.json"], ["preprocessor_config.json"], ["model.safetensors", "pytorch_model.bin"]]


class EncoderConfig(Schema):
    name: str = "microsoft/wavlm-large"
    """'compact', or a WavLM, wav2vec 2.0, HuBERT or Whisper model: its hub name or its folder."""
    revision: str = "main"
    frozen: bool = False
    width: int = Field(128, ge=8, le=2048)
    """Of the compact encoder, as is `layers`."""
    layers: int = Field(6, ge=1, le=24)
    pretrained: dict[str, Any] | None = None
    """Filled in when the weights are first loaded, so that a checkpoint needs no download."""

    @model_validator(mode="after")
    def _check_frozen(self) -> Self:
        if self.frozen and self.name == COMPACT:
            raise ValueError(
                "the compact encoder starts from random weights, so it cannot be frozen"
            )
        return self

    @property
    def source(self) -> Pretrained:
        return Pretrained(self.name, self.revision, _FILES)


def pretrained_encoders(settings: object) -> list[Pretrained]:
    """Those that a network's settings name, at any depth."""
    if isinstance(settings, EncoderConfig):
        return [] if settings.name == COMPACT else [settings.source]
    parts = dict(settings).values() if isinstance(settings, Schema) else []
    return [encoder for part in parts for encoder in pretrained_encoders(part)]


class Encoder(nn.Module):
    config: EncoderConfig
    width: int
    depth: int
    hears_padding = False
    """No mask can hide a batch's padding from it, so each clip is encoded alone."""

    def forward(self, audio: Tensor, lengths: Tensor | None = None) -> list[Tensor]:
        """Each layer's output, as clips x steps x width. Given `lengths`, padding is masked."""
        padded = functional.pad(audio, (0, -audio.shape[1] % FRAME_SAMPLES))
        if lengths is None:
            return self._encode(padded, None)
        if self.hears_padding and lengths.min() <= padded.shape[1] - FRAME_SAMPLES:
            steps = padded.shape[1] // STEP_SAMPLES
            alone = [self(row[None, :n], n[None]) for row, n in zip(audio, lengths, strict=True)]
            return [
                torch.cat([functional.pad(one, (0, 0, 0, steps - one.shape[1])) for one in layer])
                for layer in zip(*alone, strict=True)
            ]
        real = torch.arange(padded.shape[1], device=audio.device) < lengths[:, None]
        return self._encode(padded, real)

    def _encode(self, audio: Tensor, real: Tensor | None) -> list[Tensor]:
        raise NotImplementedError

    def keep_first(self, depth: int) -> None:
        """Drop the later layers, and the normalization that follows them."""
        raise NotImplementedError


def _standardized(audio: Tensor, real: Tensor | None) -> Tensor:
    weight = torch.ones_like(audio) if real is None else real.to(audio.dtype)
    count = weight.sum(1, keepdim=True)
    centred = (audio - audio.sum(1, keepdim=True) / count) * weight
    return centred * torch.rsqrt(centred.square().sum(1, keepdim=True) / count + 1e-7)


def _power_spectrum(audio: Tensor, fft_size: int, window: Tensor) -> Tensor:
    """Clips x bins x one column per 10 ms."""
    spectrum = torch.stft(audio, fft_size, 160, len(window), window, return_complex=True)[..., :-1]
    return spectrum.real.square() + spectrum.imag.square()


class CompactEncoder(Encoder):
    """Convolutions over a level-normalized spectrogram, then dilated ones over time."""

    window: Tensor

    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.config, self.width, self.depth = config, config.width, config.layers
        self.register_buffer("window", torch.hann_window(400), persistent=False)
        self.spectral = nn.Sequential(
            Spectral(PATCH_VALUES, 16), Spectral(16, 32, (1, 2)), Spectral(32, 48, (1, 2))
        )
        self.project = nn.Linear(48 * 16, self.width)
        self.temporal = nn.ModuleList(
            Temporal(self.width, 2 ** (layer % 6)) for layer in range(self.depth)
        )
        self.norm: nn.Module = nn.LayerNorm(self.width)

    def keep_first(self, depth: int) -> None:
        del self.temporal[depth:]
        self.depth, self.norm = depth, nn.Identity()

    def _encode(self, audio: Tensor, real: Tensor | None) -> list[Tensor]:
        power = _power_spectrum(_standardized(audio, real), 512, self.window).transpose(1, 2)
        maps = self.spectral(patches((power[..., :256] + 1e-5).log() / 4))
        hidden, layers = self.project(maps.permute(0, 2, 3, 1).flatten(2)), []
        for layer in self.temporal:
            layers.append(hidden := layer(hidden))
        return [*layers[:-1], self.norm(hidden)]


class WaveformEncoder(Encoder):
    """WavLM and its relatives. Their convolutional front end is never trained."""

    def __init__(self, config: EncoderConfig, network: Any) -> None:
        super().__init__()
        self.config, self.network = config, network
        self.width, self.depth = network.config.hidden_size, network.config.num_hidden_layers
        self.hears_padding = network.config.feat_extract_norm == "group"  # A mean over time.
        network.feature_extractor._freeze_parameters()

    def keep_first(self, depth: int) -> None:
        del self.network.encoder.layers[depth:]
        self.depth = depth
        if self.network.config.do_stable_layer_norm:  # In the others it comes before the layers.
            self.network.encoder.layer_norm = nn.Identity()

    def _encode(self, audio: Tensor, real: Tensor | None) -> list[Tensor]:
        assert self.config.pretrained is not None
        mask = None
        if real is not None and not (steps := real[:, ::STEP_SAMPLES]).all():
            # The library counts the steps whose whole field lies under the mask.
            heard = steps.sum(1, keepdim=True) * STEP_SAMPLES + 80
            mask = (torch.arange(audio.shape[1] + 256, device=audio.device) < heard).long()
        # With 256 more samples, a 400-sample field at a stride of 320 gives 8 steps a frame.
        audio = functional.pad(audio, (0, 256))
        if self.config.pretrained["standardize"]:
            counted = None if real is None else functional.pad(real, (256, 0), value=True)
            audio = _standardized(audio, counted)
        output = self.network(audio, attention_mask=mask, output_hidden_states=True)
        return [*output.hidden_states[1:-1], output.last_hidden_state]


class WhisperEncoder(Encoder):
    """Whisper's encoder, run on the clip's own length, not on 30 s of padding."""

    window: Tensor
    filters: Tensor

    def __init__(self, config: EncoderConfig, network: Any) -> None:
        super().__init__()
        self.config, self.network = config, network.encoder
        self.width, self.depth = network.config.d_model, network.config.encoder_layers
        filters = torch.from_numpy(mel_filters(network.config.num_mel_bins, 400))
        self.register_buffer("filters", filters, persistent=False)
        self.register_buffer("window", torch.hann_window(400), persistent=False)

    def keep_first(self, depth: int) -> None:
        del self.network.layers[depth:]
        self.depth, self.network.layer_norm = depth, nn.Identity()

    def _encode(self, audio: Tensor, real: Tensor | None) -> list[Tensor]:
        if audio.shape[1] > self.network.embed_positions.num_embeddings * STEP_SAMPLES:
            raise EarmarkError("Whisper needs a crop and a window of at most 29.92 seconds")
        with torch.autocast(audio.device.type, enabled=False):
            mel = (self.filters @ _power_spectrum(audio, 400, self.window)).clamp(min=1e-10).log10()
        features = (torch.maximum(mel, mel.amax((1, 2), keepdim=True) - 8) + 4) / 4
        network = self.network
        hidden = functional.gelu(network.conv2(functional.gelu(network.conv1(features))))
        hidden = hidden.transpose(1, 2) + network.embed_positions.weight[: hidden.shape[2]]
        mask = None if real is None or real.all() else real[:, None, None, ::STEP_SAMPLES]
        layers = []
        for layer in network.layers:
            layers.append(hidden := layer(hidden, mask))
        return [*layers[:-1], network.layer_norm(hidden)]


def _require_family(model_type: str) -> None:
    if model_type not in (*_WAVEFORM_FAMILIES, "whisper"):
        raise ValueError(f"'{model_type}' is not a WavLM, wav2vec 2.0, HuBERT or Whisper model")


def _load_pretrained(config: EncoderConfig) -> tuple[EncoderConfig, Any]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    warnings.filterwarnings("ignore", "Support for mismatched key_padding_mask")  # From its WavLM.
    if config.pretrained is not None:
        # This may be someone else's checkpoint, so the keys that can name code are dropped.
        settings = {
            key: value
            for key, value in config.pretrained["architecture"].items()
            if key != "auto_map" and "implementation" not in key
        }
        _require_family(settings["model_type"])
        stored = transformers.AutoConfig.for_model(**settings)
        return config, transformers.AutoModel.from_config(stored, trust_remote_code=False)
    folder = config.source.paths()[0].parent
    source: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        architecture = transformers.AutoConfig.from_pretrained(folder, **source)
        _require_family(architecture.model_type)
        architecture.update({"layerdrop": 0.0, "apply_spec_augment": False, "mask_time_prob": 0.0})
        network = transformers.AutoModel.from_pretrained(
            folder, config=architecture, dtype=torch.float32, **source
        )
        inputs = transformers.AutoFeatureExtractor.from_pretrained(folder, **source)
    except (OSError, ValueError) as error:
        raise EarmarkError(f"encoder '{config.name}' cannot be loaded: {error}") from None
    pretrained = {
        "architecture": architecture.to_dict() | {"_name_or_path": ""},
        "standardize": getattr(inputs, "do_normalize", False),
        "card": read_card(config.name, config.revision, cached_only=True),
    }
    return config.model_copy(update={"pretrained": pretrained}), network


def build_encoder(config: EncoderConfig) -> Encoder:
    if config.name == COMPACT:
        return CompactEncoder(config)
    config, network = _load_pretrained(config)
    is_whisper = network.config.model_type == "whisper"
    encoder = (WhisperEncoder if is_whisper else WaveformEncoder)(config, network)
    return encoder.requires_grad_(False) if config.frozen else encoder
