"""A bidirectional LSTM whose backward pass starts at each clip's own end."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class BiLstm(nn.Module):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, hidden, batch_first=True, bidirectional=True)

    def forward(self, steps: Tensor, real: Tensor) -> Tensor:
        """Clips x steps x twice `hidden`, in float32, as rounding would add up over the steps."""
        with torch.autocast(steps.device.type, enabled=False):
            if real.all():  # Packed sequences miss the CPU's fused kernel.
                return self.lstm(steps.float())[0]
            packed = pack_padded_sequence(
                steps.float(), real.sum(1).cpu(), batch_first=True, enforce_sorted=False
            )
            outputs = self.lstm(packed)[0]
            return pad_packed_sequence(outputs, batch_first=True, total_length=real.shape[1])[0]
