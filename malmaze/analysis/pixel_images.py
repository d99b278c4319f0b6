"""Showing a picture that was painted at the size at which it is saved, without resampling it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.image import AxesImage
from matplotlib.transforms import IdentityTransform


def show_pixels(axes: Axes, pixels: np.ndarray, extent: tuple[float, float, float, float]) -> None:
    """Like `imshow`, for RGBA bytes with the top row first. `extent` is left, right, bottom and top."""
    image = _PixelImage(axes, extent=extent, origin="upper")
    image.set_data(pixels)
    axes.add_image(image)
    axes.set(xlim=extent[:2], ylim=extent[2:], aspect="equal")


class _PixelImage(AxesImage):
    """matplotlib resamples every image, which is slow. This one is resampled only if it does not fit."""

    def make_image(self, renderer: RendererBase, magnification: float = 1.0, unsampled: bool = False) -> Any:
        pixels, box = np.asarray(self.get_array()), self.get_window_extent(renderer)
        is_upright = self.axes.yaxis_inverted() and not self.axes.xaxis_inverted()
        fits = np.allclose((abs(box.height), box.width), pixels.shape[:2], rtol=0, atol=0.01)
        if fits and is_upright and magnification == 1 and not unsampled and self.get_alpha() is None:
            return pixels[::-1], round(box.xmin), round(box.ymin), IdentityTransform()  # the bottom row first
        return super().make_image(renderer, magnification, unsampled)
