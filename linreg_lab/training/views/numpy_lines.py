"""Each scaling in numpy, for the exported script and for a check's advice."""

_SHIFT_AND_SCALE = {
    "none": ("", ""),
    "max": ("", "abs({0}).max(axis=0)"),
    "minmax": ("{0}.min(axis=0)", "np.ptp({0}, axis=0)"),
    "mean": ("{0}.mean(axis=0)", "np.ptp({0}, axis=0)"),
    "zscore": ("{0}.mean(axis=0)", "{0}.std(axis=0, ddof=1)"),
    "zscore-pop": ("{0}.mean(axis=0)", "{0}.std(axis=0)"),
}


def shift_and_scale(array: str, mode: str) -> tuple[str, str]:
    """Either is empty if the mode has none."""
    shift, scale = _SHIFT_AND_SCALE[mode]
    return shift.format(array), scale.format(array)


def scaling_line(array: str, mode: str) -> str:
    shift, scale = shift_and_scale(array, mode)
    shifted = f"({array} - {shift})" if shift else array
    return f"{array} = {shifted} / {scale}" if scale else f"{array} = {shifted}"
