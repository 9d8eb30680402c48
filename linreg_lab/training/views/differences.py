"""How one set of settings differs from another, in words."""

from linreg_lab.experiment import parameters
from linreg_lab.experiment.settings import DescentSpec, Settings
from linreg_lab.experiment.trial import Trial
from linreg_lab.model.filters import by_column, rule
from linreg_lab.model.spec import ModelSpec
from linreg_lab.reading.options import ReadOptions
from linreg_lab.text.formats import listed, number, shortest
from linreg_lab.text.i18n import _, quoted
from linreg_lab.text.labels import SCALINGS, TERM_KINDS
from linreg_lab.training.views.methods import method_label


def differences(settings: Settings, base: Settings) -> list[str]:
    model, how, differing = settings.model, settings.descent, set(settings.differences(base))
    parts = []
    if added := [name for name in model.inputs if name not in base.model.inputs]:
        parts.append(_("with {names}", names=quoted(added, 5)))
    if lacking := [name for name in base.model.inputs if name not in model.inputs]:
        parts.append(_("without {names}", names=quoted(lacking, 5)))
    shared = [name for name in model.inputs if name in base.model.inputs]
    reshaped = [name for name in shared if model.shapes.get(name) != base.model.shapes.get(name)]
    reshaped = reshaped if bool(model.evidence) == bool(base.model.evidence) else []
    if bent := [name for name in reshaped if name in model.shapes]:
        parts.append(
            _(
                "reshaped: {names}",
                names=_spelled(
                    Settings().changed(shapes={name: model.shapes[name] for name in bent})
                ),
            )
        )
    if straight := [name for name in reshaped if name not in model.shapes]:
        parts.append(_("straight: {names}", names=quoted(straight, 4)))
    refilled = [name for name in shared if model.fills(name) != base.model.fills(name)]
    gaps, base_gaps = settings.reading.gaps, base.reading.gaps
    refilled += [n for n in (model.target or "", *shared) if gaps.get(n) != base_gaps.get(n)]
    if refilled:
        parts.append(_("gaps treated otherwise in {names}", names=quoted(refilled, 4)))
    if bool(model.evidence) != bool(base.model.evidence):  # which implies these
        differing -= {"location", "fewest_per_level"}
    rules = [f"“{name}” {rule(own)}" for name, own in by_column(model.filters).items()]
    pairs = [*map(" × ".join, model.products), *map(" / ".join, model.ratios)]
    lines = listed(map(str, model.dropped_lines), 6)
    told = settings.reading
    reading = ReadOptions(decimal=told.decimal, types=told.types, units=told.units)
    traits = {
        ("target",): _("predicting “{name}”", name=model.target),
        ("types", "units", "decimal"): _(
            "read as: {types}", types=_spelled(Settings(reading)) or _("usual")
        ),
        ("log_target",): _("logarithm of the target") if model.log_target else _("plain target"),
        ("degree",): _("degree {n}", n=model.degree),
        ("products", "ratios"): listed(pairs, 4) or _("no products or ratios"),
        ("location",): _("with the map") if model.location else _("without the map"),
        ("evidence",): _evidence_label(model, base.model),
        ("ridge",): f"λ = {shortest(model.ridge)}",
        ("filters",): _("only {rules}", rules=", ".join(rules)) if rules else _("no filter"),
        ("dropped_lines",): _("lines left out: {n}", n=lines or 0),
        ("test_share",): _("{share:.0%} set aside", share=model.test_share),
        ("fewest_per_level",): _("levels pooled below {n} rows", n=model.fewest_per_level),
        ("scaling",): str(SCALINGS[how.scaling]),
        ("scale_target",): _("target scaled") if how.scale_target else _("target unscaled"),
        ("method", "beta"): method_label(how),
        ("batch_size",): _("batches of {n:,}", n=how.batch_size or 0),
        ("start", "seed"): start_label(how),
        ("iterations", "epsilon"): _stop_label(how),
    }
    parts += [said for names, said in traits.items() if differing & set(names)]
    if not parts and "features" in differing:
        return [_("the features in another order")]
    if not parts and "is_automatic" in differing:
        return [_("chosen automatically") if model.is_automatic else _("chosen by hand")]
    return parts


def caption_of(trial: Trial) -> str:
    """Name a run's scaling, and whatever else is unusual but α, for a saved picture."""
    settings = trial.settings
    usual = settings.changed(
        descent=DescentSpec(settings.descent.scaling), ridge=0.0, test_share=0.0
    )
    return " · ".join([str(SCALINGS[settings.descent.scaling]), *differences(settings, usual)])


def _spelled(settings: Settings) -> str:
    """Write some settings as a link has them, such as `area=log`."""
    return listed((text for texts in parameters.to_texts(settings).values() for text in texts), 4)


def _evidence_label(model: ModelSpec, base: ModelSpec) -> str:
    if not (model.evidence and base.evidence):
        return _("with Improve's terms") if model.evidence else _("without Improve's terms")
    said = [
        (_("with {names}") if kind in model.evidence else _("without {names}")).format(names=name)
        for kind, (name, _meaning) in TERM_KINDS.items()
        if (kind in model.evidence) != (kind in base.evidence)
    ]
    return " · ".join(said)


def start_label(how: DescentSpec) -> str:
    if how.start is not None:
        shown = [number(value, 3) for value in how.start[:5]]
        return _(
            "from θ = ({theta})", theta="; ".join(shown if len(how.start) <= 5 else [*shown, "…"])
        )
    return _("from zeros") if how.seed is None else _("random start {n}", n=how.seed)


def _stop_label(how: DescentSpec) -> str:
    if how.epsilon is not None:
        return f"ε = {shortest(how.epsilon)}"
    return _("until converged") if how.iterations is None else f"N = {how.iterations:,}"
