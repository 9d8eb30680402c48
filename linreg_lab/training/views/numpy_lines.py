"""Each scaling in numpy, for the exported script and for a check's advice."""

_SHIFT_AND_SCALE = {
    "none": ("", ""),
    "max": ("", "abs({0}).max(axis=0)"),
    "minmax": ("{0}.min(axis=0)", "np.ptp({0}, axis=0)"),
    "mean": ("{0}.mean(axis=0)", "np.ptp({0}, axis=0)"),
    "zscore": ("{0}.mean(axis=0)", "{0}.std(axis=0, ddof=1)"),
    "zscore-pop": ("{0}.mean(axis=0)", "{0}.std(axis=0)"),
}
_MEAN = "np.average({0}, 0, w)"
_DEVIATION = f"np.average(({{0}} - {_MEAN}) ** 2, 0, w) ** 0.5"
_WEIGHTED = {
    "{0}.mean(axis=0)": _MEAN,
    "{0}.std(axis=0)": _DEVIATION,
    "{0}.std(axis=0, ddof=1)": f"{_DEVIATION} * (m / (m - 1)) ** 0.5",
}


def shift_and_scale(array: str, mode: str, is_weighted: bool = False) -> tuple[str, str]:
    """Either is empty if the mode has none."""
    shift, scale = (
        _WEIGHTED.get(each, each) if is_weighted else each for each in _SHIFT_AND_SCALE[mode]
    )
    return shift.format(array), scale.format(array)


def scaling_line(array: str, mode: str) -> str:
    shift, scale = shift_and_scale(array, mode)
    shifted = f"({array} - {shift})" if shift else array
    return f"{array} = {shifted} / {scale}" if scale else f"{array} = {shifted}"
