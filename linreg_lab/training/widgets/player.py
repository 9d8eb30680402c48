"""The Train page's player, with its slider."""

from dataclasses import replace
from secrets import token_hex

from linreg_lab.experiment.trial import Trial
from linreg_lab.player.scene import Event, Scene, Slide
from linreg_lab.reading import entries
from linreg_lab.text import i18n
from linreg_lab.training import dial, plane
from linreg_lab.training.views.scenes import for_lesson, training_scene
from linreg_lab.training.views.slider import dial as dial_of
from linreg_lab.training.views.slider import track_of
from linreg_lab.ui import stage
from linreg_lab.ui.binding import wait_for
from linreg_lab.ui.session import Session


def play(session: Session, trial: Trial) -> None:
    desk, lesson = session.desk, session.lesson[0] if session.lesson else None
    earlier = desk.ghost_for(trial)
    ghost = None if session.hides_answer else earlier

    def make() -> tuple[Scene, tuple[int, int]]:
        pair = plane.valley_pair(trial, desk.view)
        scene = for_lesson(training_scene(trial, ghost, desk.view.held_out, pair), lesson)
        return replace(scene, dial=dial_of(trial)), pair

    def slid(event: Event) -> None:
        if isinstance(event, Slide):
            typed = "" if event.alpha is None else str(event.alpha).strip()
            is_auto = typed.casefold() in ("", "auto", i18n._("auto"))
            session.change(alpha=None if is_auto else entries.rate(typed))

    scene, pair = wait_for(make)
    asked = trial.problem, replace(trial.settings.descent, alpha=None), pair, i18n.language.get()
    track_id = desk.track_id.get(asked, token_hex)
    stage.play(scene, "train", slid, track_id)
    stage.send_track(track_id, lambda: track_of(trial, dial.options(trial), pair))
