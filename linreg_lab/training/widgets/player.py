"""The Train page's player, with its slider."""

from linreg_lab.experiment.trial import Trial
from linreg_lab.player.scene import Event, Runs, Scene, Slide
from linreg_lab.reading import entries
from linreg_lab.text import i18n
from linreg_lab.training import plane
from linreg_lab.training.views.scenes import training_runs, training_scene
from linreg_lab.ui import stage
from linreg_lab.ui.binding import wait_for
from linreg_lab.ui.session import Session


def play(session: Session, trial: Trial) -> None:
    lesson, held_out = session.lesson[0] if session.lesson else None, session.view.held_out

    def make() -> tuple[Scene, Runs]:
        pair = plane.valley_pair(trial, session.view)
        scene = training_scene(trial, pair, lesson, session.is_the_courses, held_out)
        return scene, training_runs(trial, held_out)

    def slid(event: Event) -> None:
        if isinstance(event, Slide):
            typed = "" if event.alpha is None else str(event.alpha).strip()
            is_auto = typed.casefold() in ("", "auto", i18n._("auto"))
            session.change(alpha=None if is_auto else entries.rate(typed))

    scene, runs = wait_for(make)
    stage.play(scene, "train", slid, runs)
