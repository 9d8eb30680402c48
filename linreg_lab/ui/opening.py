"""Opening an upload as what it is: a saved model, houses to price, or data to fit."""

from dataclasses import replace

from linreg_core import DataError
from linreg_lab.experiment import carrying
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import Settings, View
from linreg_lab.experiment.trial import BadStart
from linreg_lab.model.design import Undecided
from linreg_lab.model.pricing import saved
from linreg_lab.model.pricing.to_price import FileToPrice, lacks_only_the_price
from linreg_lab.model.spec import ModelSpec
from linreg_lab.reading.options import ReadOptions
from linreg_lab.text.i18n import Message, quoted
from linreg_lab.ui.session import OpenFile, Refusal, Session

OTHER_DESCENT = Message(
    "Descent would diverge on this file as it was set, so it has the usual settings again."
)


def open_file(session: Session, name: str, data: bytes, options: ReadOptions | None = None) -> None:
    if saved.is_saved_model(data):
        session.saved = name, saved.load(data)
        session.next_page, session.refusal = "predict", None
    else:
        open_to_fit(session, name, data, options, _model_to_price_with(session))


def _model_to_price_with(session: Session) -> ModelSpec | None:
    if session.saved:
        predictor = session.saved[1]
        return ModelSpec(predictor.target.name, tuple(predictor.encoder.variables))
    if session.awaited or session.lesson or not session.settings.model.inputs:
        return None
    return session.settings.model


def open_to_fit(
    session: Session,
    name: str,
    data: bytes,
    options: ReadOptions | None = None,
    unless_for: ModelSpec | None = None,
) -> None:
    """Switch to a new file if it gives a curve, or a question. Otherwise nothing changes.

    If it has the columns of the model `unless_for` and no price, it is priced instead.
    """
    link, view = session.awaited or (Settings(), View())
    reading, new, notes = options or link.reading, None, list[Message | DataError]()
    try:
        new = Experiment.open(name, data, link.changed(reading=reading))
        if unless_for and lacks_only_the_price(new.parsed, unless_for):
            _price_instead(session, FileToPrice(name, data, reading), unless_for)
            return
        if not session.awaited:
            new = carrying.following((session.own or session.sample).experiment, new)
        if missing := new.missing_columns:
            # If it is loaded anyway, what was said of another file's rows and price is void.
            model = ModelSpec() if link.model.target in missing else link.model
            new = new.changed(model=replace(model, dropped_lines=()))
            names = quoted(link.as_in_file(missing), 12)
            raise DataError("The link needs {names}, which this file lacks.", names=names)
        new, problems = carrying.for_these_rows(new, view.dropped)
        notes += problems
        carried = new.trial().settings.descent
        if not session.awaited:
            new = carrying.worth_watching(new)
            if replace(new.chosen.descent, is_slowed=carried.is_slowed) != carried:
                notes.append(OTHER_DESCENT)
    except (Undecided, BadStart):
        pass
    except DataError as error:
        session.refusal = Refusal(name, data, reading, error, new)
        return
    make_own(session, new)
    session.tell(*notes)


def _price_instead(session: Session, file: FileToPrice, model: ModelSpec) -> None:
    session.to_price, session.was_meant_to_fit = file, True
    session.next_page, session.refusal = "predict", None
    said = Message(
        "“{name}” has this model's columns and no “{target}”, so its houses are priced below.",
        name=file.name,
        target=model.target,
    )
    session.tell(said)


def make_own(session: Session, experiment: Experiment | None) -> None:
    """Make an experiment the visitor's own, in place of any other. None returns to the sample."""
    if session.awaited:
        view = replace(session.awaited[1], dropped=None)
    else:  # only what names no column is kept
        last = (session.own or session.sample).view
        view = View(last.rates, last.panels, last.held_out, section=last.section, race=last.race)
    session.own = (
        OpenFile(carrying.without_missing_columns(experiment), view) if experiment else None
    )
    session.lesson = session.awaited = session.refusal = session.saved = None
    session.was_meant_to_fit = False
