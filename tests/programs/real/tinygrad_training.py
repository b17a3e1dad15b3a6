"""tinygrad: fits two small layers by gradient descent, and reads the loss after each step. It
knows only the first platform."""
import os

from loop import option, timed_steps

os.environ["DEV"] = f"CL:{option('device_index')}" if option("device_index") else "CL"
from tinygrad import Tensor, TinyJit  # noqa: E402

Tensor.manual_seed(1)
inputs, wanted = Tensor.rand(64, 32).realize(), Tensor.rand(64, 8).realize()
first, second = (Tensor.rand(32, 32) / 32).realize(), (Tensor.rand(32, 8) / 32).realize()


@TinyJit
def train():
    loss = ((inputs @ first).relu() @ second - wanted).square().mean()
    slopes = loss.gradient(first, second)
    Tensor.realize(loss, *slopes)
    first.assign(first - 0.01 * slopes[0]).realize(second.assign(second - 0.01 * slopes[1]))
    return loss


# Each step ends with a wait, so nothing is left to finish.
for _ in timed_steps(500, finish=lambda: None):
    latest = train()
    latest.item()
