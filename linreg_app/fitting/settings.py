"""The one record that describes an experiment. Pages, links and the command all build it."""

from dataclasses import dataclass, field

from linreg_app.reading.options import ReadOptions

MOST_DEGREE = 10
MOST_RATES = 12
DEFAULT_EPSILON = 0.001


@dataclass(frozen=True)
class Settings:
    """None leaves a choice to the data."""

    reading: ReadOptions = field(default_factory=ReadOptions)

    target: str | None = None
    features: tuple[str, ...] | None = None
    fill_gaps: bool = False
    degree: int = 1
    log_target: bool = False

    scaling: str = "zscore"
    scale_target: bool = False

    alpha: float | None = None
    iterations: int | None = None
    epsilon: float | None = None
    batch_size: int | None = None
    seed: int | None = None  # of a random start
    start: tuple[float, ...] | None = None  # in the file's units, so it holds under any scaling

    rates: tuple[float, ...] | None = None  # raced on the Compare page

    @property
    def model_columns(self) -> tuple[object, ...]:
        """The settings whose change needs a new pass over the rows."""
        return self.target, self.features, self.fill_gaps, self.degree, self.log_target
