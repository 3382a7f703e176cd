"""From raw mass spectra to a table of peaks."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.ndimage import maximum_filter1d

from chemlib._checks import Array, Transformer, check_integer, check_number
from chemlib._work import CACHE, pieces

from .smoothing import savitzky_golay


def snip_baseline(X: Array, half_width: int) -> Array:
    """Wear peaks away: clip each point to the mean of two neighbours, ever closer to it."""
    baseline = np.array(X, order="C")
    for piece in pieces(len(X), X.shape[1], CACHE // 2):  # a few spectra at a time
        rows = baseline[piece]
        for k in range(min(half_width, (X.shape[1] - 1) // 2), 0, -1):
            between = rows[:, : -2 * k] + rows[:, 2 * k :]
            between *= 0.5
            np.minimum(rows[:, k:-k], between, out=rows[:, k:-k])
    return baseline


def noise_level(X: Array) -> Array:
    """Each row's median absolute deviation, as a standard deviation. Peaks hardly move it."""
    return 1.4826 * np.median(np.abs(X - np.median(X, axis=-1, keepdims=True)), axis=-1)


class PeakPicker(Transformer):
    """Turn raw spectra into the heights of the peaks that the training spectra have in common.

    Each spectrum is smoothed, its baseline removed (SNIP) and its area set to that of an average
    training spectrum. Peaks are the local maxima of the mean of those that stand clear of the noise
    in enough of them. The spectra must share one axis, and be aligned to within `tolerance`.
    The defaults suit linear MALDI-TOF spectra of some 40,000 points. See chapter 19.

    Parameters
    ----------
    half_window : int
        A peak is the highest point within this many channels. Smoothing uses half as many.
    baseline_window : int
        Features wider than about twice this many channels count as baseline.
    snr : float
        How many times its spectrum's noise level a peak must reach.
    min_frequency : float
        The share of the training spectra in which it must do so.
    tolerance : int
        A peak's height is the highest point within this many channels of its common position.
    normalise : bool
        Whether to give all the spectra the same area.

    Attributes
    ----------
    peaks_ : pandas.Index
        The labels of the columns at which the peaks lie, which name the output columns.
    mean_spectrum_ : pandas.Series
        The mean of the corrected training spectra.
    threshold_ : float
        The height that a peak must reach in a typical training spectrum.
    frequency_ : pandas.Series
        The share of the training spectra that show each peak.

    Examples
    --------
    >>> from chemlib.datasets import load_maldi
    >>> picker = PeakPicker().fit(load_maldi().X)
    >>> round(picker.mean_spectrum_[picker.peaks_].idxmax())
    1466
    """

    def __init__(
        self,
        half_window: int = 20,
        *,
        baseline_window: int = 100,
        snr: float = 3.0,
        min_frequency: float = 0.25,
        tolerance: int = 10,
        normalise: bool = True,
    ) -> None:
        self.half_window = half_window
        self.baseline_window = baseline_window
        self.snr = snr
        self.min_frequency = min_frequency
        self.tolerance = tolerance
        self.normalise = normalise

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the common peaks. `y` is ignored."""
        self._find_peaks(X, y)
        return self

    def _fit_transform(self, X: Any, y: Any) -> Array:
        return self._named(self._find_peaks(X, y))

    def transform(self, X: Any) -> Array:
        """The height of each peak (column) in each spectrum (row), even where it is absent."""
        return self._named(self._heights(self.correct(X), self._positions))

    def baseline(self, X: Any) -> Array:
        """The baseline under each row of `X`."""
        return snip_baseline(self._smooth(self._new_matrix(X)), self.baseline_window)

    def correct(self, X: Any) -> Array:
        """The whole spectra, smoothed, less their baselines, and normalised."""
        return self._normalised(self._above_baseline(self._new_matrix(X)))

    def _find_peaks(self, X: Any, y: Any) -> Array:
        for name, least in ("half_window", 1), ("baseline_window", 1), ("tolerance", 0):
            check_integer(name, getattr(self, name), least)
        snr = check_number("snr", self.snr)
        needed = check_number("min_frequency", self.min_frequency, 0, 1)
        signal = self._above_baseline(self._training_matrix(X, y=y))
        self._area = signal.sum(axis=1).mean()
        corrected = self._normalised(signal)

        # SNIP runs along the troughs of the noise, so the noise's own middle lies above zero.
        thresholds = np.median(corrected, axis=1) + snr * noise_level(corrected)
        mean = corrected.mean(axis=0)
        tops = np.flatnonzero(mean == maximum_filter1d(mean, 2 * self.half_window + 1))
        tops = tops[np.diff(tops, prepend=-np.inf) > self.half_window]  # one for each flat top
        heights, self.threshold_ = self._heights(corrected, tops), float(np.median(thresholds))
        frequency = (heights > thresholds[:, None]).mean(axis=0)
        kept = frequency >= needed
        if not kept.any():
            raise ValueError(
                f"No peak reaches snr={snr:g} in {needed:.0%} of the spectra (n_samples="
                f"{len(corrected)}, n_features={len(mean)}). Lower snr or min_frequency, or match "
                "half_window and baseline_window to the width of the peaks."
            )
        self._positions, self.peaks_ = tops[kept], self._variables[tops[kept]]
        self.mean_spectrum_ = pd.Series(mean, self._variables)
        self.frequency_ = pd.Series(frequency[kept], self.peaks_)
        return heights[:, kept]

    def _smooth(self, X: Array) -> Array:
        window = 2 * min(self.half_window // 2, (X.shape[1] - 1) // 2) + 1
        return savitzky_golay(X, window, 3, 0) if window > 3 else X

    def _above_baseline(self, X: Array) -> Array:
        smooth = self._smooth(X)
        signal = smooth - snip_baseline(smooth, self.baseline_window)
        return signal * (signal > 1e-12 * np.abs(smooth))

    def _normalised(self, signal: Array) -> Array:
        areas = signal.sum(axis=1, keepdims=True)
        return signal * self._area / np.where(areas > 0, areas, 1) if self.normalise else signal

    def _heights(self, corrected: Array, positions: Array) -> Array:
        nearby = positions[:, None] + np.arange(-self.tolerance, self.tolerance + 1)
        return corrected.take(nearby, axis=1, mode="clip").max(axis=2)

    def _output_names(self, names: Array) -> Array:
        return names[self._positions]
