"""Seeded recipes for synthetic tables. Each keeps its target in the last column."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
import pandas as pd
from numpy.random import RandomState

from explorer import limits
from explorer.errors import InputError

Truth = Callable[[pd.DataFrame], np.ndarray]
Draw = Callable[[RandomState, int, float], pd.DataFrame]


@dataclass(frozen=True)
class Generator:
    """A recipe with its default size, noise and seed. `truth` is the noise-free target; None for classes."""

    draw: Draw
    rows: int
    noise: float
    seed: int
    truth: Truth | None = None

    def generate(self, rows: int | None, noise: float | None, seed: int | None) -> pd.DataFrame:
        """Draw a table. None stands for the default."""
        rows = self.rows if rows is None else rows
        noise = self.noise if noise is None else noise
        seed = self.seed if seed is None else seed
        if not isinstance(rows, Integral) or rows < 1:
            raise InputError(f"rows must be a whole number, 1 or more, not {rows!r}.")
        if not isinstance(noise, Real) or not 0 <= noise <= 1e100:
            raise InputError(f"noise must be a number from 0 to 1e100, not {noise!r}.")
        if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
            raise InputError(f"seed must be a whole number from 0 to {2**32 - 1:,}, not {seed!r}.")
        limits.check(rows, limits.ROWS, "rows", "Ask for fewer rows.")
        # NumPy has frozen RandomState's streams, so a shared link shows the same rows on every version.
        return self.draw(RandomState(seed), rows, float(noise))


def _measured(values: np.ndarray) -> np.ndarray:
    """Rounded to few enough places that a threshold prints in full, and to enough that few rows tie."""
    return values.round(max(4, len(str(values.shape[-1])) + 1))


def _regression(truth: Truth, features: list[str], rows: int, noise: float, wild: float = 0) -> Generator:
    """Features uniform on [0, 1), and Gaussian noise. A share `wild` of rows lands far above the rest."""

    def draw(random: RandomState, rows: int, noise: float) -> pd.DataFrame:
        frame = pd.DataFrame({name: _measured(random.rand(rows)) for name in features})
        errors = random.randn(rows)
        if wild:
            errors += (random.rand(rows) < wild) * random.uniform(20, 60, rows)
        return frame.assign(y=truth(frame) + noise * errors)

    return Generator(draw, rows, noise, seed=0, truth=truth)


def _steps(frame: pd.DataFrame) -> np.ndarray:
    return np.digitize(frame["x"], [0.2, 0.4, 0.6, 0.8]).astype(float)


def _plateaus(frame: pd.DataFrame) -> np.ndarray:
    return np.array([1.0, 4.0, 2.0, 5.0])[np.digitize(frame["x"], [0.25, 0.5, 0.75])]


def _zigzag(frame: pd.DataFrame) -> np.ndarray:
    return np.interp(frame["x"], [0, 0.25, 0.5, 0.75, 1], [1, 5, 2, 3, 9])


def _hill(frame: pd.DataFrame) -> np.ndarray:
    x1, x2 = frame["x1"].to_numpy(), frame["x2"].to_numpy()
    return 4 * np.exp(-((x1 - 0.3) ** 2 + (x2 - 0.6) ** 2) / 0.1) + 2 * x1


def _friedman1(frame: pd.DataFrame) -> np.ndarray:
    x1, x2, x3, x4, x5 = (frame[f"x{i}"].to_numpy() for i in range(1, 6))
    return 10 * np.sin(np.pi * x1 * x2) + 20 * (x3 - 0.5) ** 2 + 10 * x4 + 5 * x5


def _sine(frame: pd.DataFrame) -> np.ndarray:
    return np.sin(frame["x"].to_numpy())


def _draw_sine(random: RandomState, rows: int, noise: float) -> pd.DataFrame:
    """Every fifth y is moved by a uniform draw from a band `noise` wide."""
    frame = pd.DataFrame({"x": np.sort(5 * random.rand(rows))})
    y = _sine(frame)
    y[::5] += noise * (0.5 - random.rand(len(y[::5])))
    return frame.assign(y=y)


def _blurred(random: RandomState, points: np.ndarray, noise: float, labels: pd.Series) -> pd.DataFrame:
    x1, x2 = _measured(points + noise * random.randn(*points.shape))
    return pd.DataFrame({"x1": x1, "x2": x2, "class": labels})


def _labels(names: list[str], second: np.ndarray) -> pd.Series:
    return pd.Series(pd.array(names, dtype="str").take(second.astype(int)))


def _draw_xor(random: RandomState, rows: int, noise: float) -> pd.DataFrame:
    points = random.uniform(-1, 1, (2, rows))
    return _blurred(random, points, noise, _labels(["same", "different"], points[0] * points[1] < 0))


def _draw_moons(random: RandomState, rows: int, noise: float) -> pd.DataFrame:
    angle = np.pi * random.rand(rows)
    lower = np.arange(rows) % 2 == 1
    arc = np.array([np.cos(angle), np.sin(angle)])
    points = np.where(lower, np.array([[1.0], [0.5]]) - arc, arc)
    return _blurred(random, points, noise, _labels(["upper", "lower"], lower))


GENERATORS = {
    "staircase": _regression(_steps, ["x"], rows=200, noise=0.2),
    "noisy_sine": Generator(_draw_sine, rows=80, noise=3.0, seed=1, truth=_sine),
    "surface": _regression(_hill, ["x1", "x2"], rows=400, noise=0.2),
    "friedman1": _regression(_friedman1, [f"x{i}" for i in range(1, 11)], rows=1000, noise=1.0),
    "piecewise_linear": _regression(_zigzag, ["x"], rows=200, noise=0.2),
    "outliers": _regression(_plateaus, ["x"], rows=200, noise=0.25, wild=0.06),
    "xor": Generator(_draw_xor, rows=200, noise=0.02, seed=1),
    "moons": Generator(_draw_moons, rows=300, noise=0.15, seed=0),
}
