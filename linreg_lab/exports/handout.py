"""Hand-outs: single HTML files in which α can be dragged offline."""

from dataclasses import replace
from html import escape

from linreg_core import MODES
from linreg_lab.comparing import race
from linreg_lab.experiment import sample
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.lesson import Lesson
from linreg_lab.experiment.settings import View
from linreg_lab.experiment.trial import Trial
from linreg_lab.explaining import overfitting
from linreg_lab.explaining.views import errors
from linreg_lab.exploring.views import notes
from linreg_lab.exports import offline
from linreg_lab.lessons.catalogue import LESSONS
from linreg_lab.lessons.views.by_hand import hand_scene
from linreg_lab.player import assets
from linreg_lab.player.scene import Handout, Scene, Sheet, Variant, to_json
from linreg_lab.text import markup
from linreg_lab.text.i18n import _, sentences
from linreg_lab.text.labels import SCALINGS
from linreg_lab.training import plane
from linreg_lab.training.diagnosis import finding, tone
from linreg_lab.training.progress import pictured
from linreg_lab.training.views import scenes, tables, verdicts
from linreg_lab.training.views.methods import methods_scene

MOST_COLUMNS_RESCALED = 100  # a wider model gets no scaling, the z-score and its own


def handout(trial: Trial, hides_answers: bool, is_the_courses: bool = False) -> bytes:
    design = trial.design
    modes = MODES if len(design.names) <= MOST_COLUMNS_RESCALED else ("none", "zscore")
    shown = len(pictured(trial.basis).rows)
    holds = _("This file contains a sample of the data: {n:,} of its rows.", n=shown)
    if shown == design.m:
        holds = _("This file contains a sample of the data, which is all {n:,} rows.", n=shown)
    return _page(
        _("Gradient descent on {file}", file=design.table.name),
        sentences(f"{notes.size_line(design)}.", holds),
        [Sheet("", "", "", _under_scalings(trial, modes, is_the_courses))],
        hides_answers,
        design.table.name,
    )


def lessons_handout(hides_answers: bool) -> bytes:
    sheets = []
    for lesson in LESSONS:
        label, note = f"{lesson.key} · {lesson.title}", str(lesson.look_at)
        if hides_answers and not lesson.by_hand:  # as most titles are
            title = _("Lesson {n}: {title}.", n=lesson.key, title=lesson.title)
            label, note = lesson.key, sentences(title, note)
        question = str(lesson.question or "") if hides_answers else ""
        sheets.append(Sheet(label, note, question, _variants(lesson)))
    holds = _("This file contains a sample of simulated houses, and nobody's own data.")
    return _page(_("Gradient descent, lesson by lesson"), holds, sheets, hides_answers, sample.NAME)


def _variants(lesson: Lesson) -> list[Variant]:
    if lesson.by_hand:
        return [_still("", hand_scene(lesson))]
    trial = Experiment.sample(lesson.settings).trial()
    if lesson.view.section == "overfitting" and (
        curve := overfitting.against_ridge(trial.basis, trial.problem.scaling.mode)
    ):
        return [_still("", errors.error_scene(curve, _("Error against λ"), "λ", 0))]
    variants = _under_scalings(trial, ("none", "zscore"), True, lesson)
    if lesson.view.race == "methods":
        pair, names = plane.valley_pair(trial, lesson.view), tables.parameter_names(trial)
        scene = methods_scene(race.of_methods(trial), pair, names)
        rows = [replace(row, buttons=[]) for row in scene.table.rows] if scene.table else []
        table = scene.table and replace(scene.table, rows=rows)
        variants.insert(
            0, _still(_("Z-score, with all three methods"), replace(scene, table=table))
        )
    return variants


def _still(label: str, scene: Scene) -> Variant:
    return Variant(label, "", "", "info", scene.to_json(), "")


def _under_scalings(
    trial: Trial, modes: tuple[str, ...], is_the_courses: bool, lesson: Lesson | None = None
) -> list[Variant]:
    """The run itself, and then each other scaling at its own α."""
    variants, own = [], trial.settings.descent.scaling
    for mode in dict.fromkeys([own, *modes]):
        each = trial if mode == own else trial.varied(scaling=mode, alpha=None)
        pair = plane.valley_pair(each, View())
        scene = scenes.training_scene(each, pair, lesson, is_the_courses)
        dial = replace(scene.dial, auto="") if scene.dial and scene.modes else None
        said = verdicts.verdict(each, True), verdicts.meanwhile(each), tone(each, finding(each))
        sent = replace(scene, dial=dial).to_json(), to_json(scenes.training_runs(each))
        variants.append(Variant(str(SCALINGS[mode]), *said, *sent))
    return variants


def _page(title: str, holds: str, sheets: list[Sheet], hides: bool, file: str) -> bytes:
    words = _("Lesson"), _("Feature scaling"), _("Show the answer")
    whole = Handout(sheets, file, hides, *words, offline.plotly_source())
    heading = f"<h1>{escape(title)}</h1>{markup.paragraph(holds, 'aside')}"
    body = f'<main>{heading}<div id="sheets"></div></main>'
    return offline.page(title, body, assets.styles(*assets.APP_STYLES, "handout"), "handout", whole)
