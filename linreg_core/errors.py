"""The one exception that bad data or a bad setting raises."""


class DataError(ValueError):
    """Data or a setting that cannot be used. The message names the cause and is fit to show.

    The sentence and the values in it are kept apart, so that a caller can translate it.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values) if values else template)
        self.template = template
        self.values = values
