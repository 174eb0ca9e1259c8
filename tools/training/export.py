"""Writes the trained tagger as an 8-bit ONNX model that gives the same answers.

A few of DeBERTa's channels are far larger than the rest, and plain 8-bit quantisation flattens the others to make
room. So each channel is first scaled down, and its weights up to match (SmoothQuant),
and each token gets its own scale.
"""

import copy
import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from tools.training.network import ATTENTION_HEADS, Network

SMOOTHING = 0.5
OPSET = 17


class Evened(nn.Module):
    """The same sums as a linear layer, arranged so that its input survives rounding to 8 bits."""

    def __init__(self, linear: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        scale = peaks.clamp(min=0.1) ** SMOOTHING / linear.weight.detach().abs().amax(0) ** (1 - SMOOTHING)
        self.shrink = nn.Parameter(1 / scale)
        self.weight = nn.Parameter((linear.weight * scale).T.contiguous())
        self.bias = linear.bias

    def forward(self, states: Tensor) -> Tensor:
        states = states * self.shrink
        peak = states.abs().amax(-1, keepdim=True) + 1e-6
        return (states / peak) @ self.weight * peak + self.bias


class Shipped(nn.Module):
    """Reads one piece, and gives each token's scores."""

    def __init__(self, network: Network, samples: list[Tensor]) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).eval()
        for name, peaks in channel_peaks(self.network, samples).items():
            self.network.layers.set_submodule(name, Evened(self.network.layers.get_submodule(name), peaks))
        step = network.words.abs().amax(1, keepdim=True) / 127
        self.register_buffer("step", step)
        self.register_buffer("words", (network.words / step).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        rows = self.network.rows(ids.shape[0])
        first, last = rows.min(), rows.max()
        rows = (rows - first).expand(1, ATTENTION_HEADS, -1, -1)
        states = (self.words[ids].float() * self.step[ids])[None]
        for layer in self.network.layers:
            # The whole table is projected, because ONNX Runtime then does it once, as it loads the model.
            query, key = (table[:, :, first : last + 1] for table in layer.project(self.network.positions))
            states = layer(states, (query, key), rows, None)
        return self.network.head(states)[0]


@torch.no_grad()
def channel_peaks(network: Network, samples: list[Tensor]) -> dict[str, Tensor]:
    """The largest value that each linear layer is given in each channel."""
    names = {module: name for name, module in network.layers.named_modules() if isinstance(module, nn.Linear)}
    peaks = {name: torch.zeros(module.in_features) for module, name in names.items()}

    def watch(module: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[names[module]] = peaks[names[module]].maximum(inputs[0].abs().amax((0, 1)))

    hooks = [module.register_forward_pre_hook(watch) for module in names]
    for ids in samples:
        network.upper(network.lower(ids[None]), ids[None] == 0)
    for hook in hooks:
        hook.remove()
    return peaks


def export_tagger(network: Network, samples: list[Tensor], weights: Path) -> None:
    (weights / "tagger.onnx.data").unlink(missing_ok=True)  # or ONNX would append to it
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / "exact.onnx"
        torch.onnx.export(
            Shipped(network, samples).eval(),
            (samples[0],),
            exact,
            input_names=["ids"],
            output_names=["scores"],
            dynamic_axes={"ids": {0: "tokens"}, "scores": {0: "tokens"}},
            do_constant_folding=False,
            opset_version=OPSET,
            dynamo=False,
        )
        quantize_dynamic(
            exact,
            weights / "tagger.onnx",
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # or else 8-bit products overflow on processors that lack VNNI
            weight_type=QuantType.QInt8,
            use_external_data_format=True,  # mapped, not parsed, which saves a worker 130 MB
        )
    (weights / "tagger.onnx.data").chmod(0o644)
