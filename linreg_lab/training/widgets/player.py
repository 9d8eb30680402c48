"""The Train page's player, with its slider."""

from dataclasses import dataclass, replace
from secrets import token_hex

from linreg_core import Problem, Run
from linreg_core.caches import cached
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.scene import Event, Scene, Slide
from linreg_lab.reading import entries
from linreg_lab.text import i18n
from linreg_lab.training import dial, plane
from linreg_lab.training.views.scenes import Ghost, for_lesson, training_scene
from linreg_lab.training.views.slider import dial as dial_of
from linreg_lab.training.views.slider import track_of
from linreg_lab.ui import stage
from linreg_lab.ui.binding import wait_for
from linreg_lab.ui.session import Session


@dataclass
class LastRuns:
    """The run that Train is showing, and the one that it showed before."""

    run: Run | None = None
    shown: Ghost | None = None
    earlier: Ghost | None = None

    def note(self, trial: Trial) -> None:
        if self.run is not trial.run:
            self.run, self.shown, self.earlier = trial.run, Ghost.of(trial), self.shown


@cached()
def _track_id(_problem: Problem, *_how: object) -> str:
    return token_hex()


def play(session: Session, trial: Trial) -> None:
    runs, lesson = session.file_states[LastRuns], session.lesson[0] if session.lesson else None
    runs.note(trial)
    ghost = None if session.hides_answer else runs.earlier

    def make() -> tuple[Scene, tuple[int, int]]:
        pair = plane.valley_pair(trial, session.view)
        scene = for_lesson(training_scene(trial, ghost, session.view.held_out, pair), lesson)
        return replace(scene, dial=dial_of(trial)), pair

    def slid(event: Event) -> None:
        if isinstance(event, Slide):
            typed = "" if event.alpha is None else str(event.alpha).strip()
            is_auto = typed.casefold() in ("", "auto", i18n._("auto"))
            session.change(alpha=None if is_auto else entries.rate(typed))

    scene, pair = wait_for(make)
    asked = trial.problem, replace(trial.settings.descent, alpha=None), pair, i18n.language.get()
    track_id = _track_id(*asked)
    stage.play(scene, "train", slid, track_id)
    stage.send_track(track_id, lambda: track_of(trial, dial.options(trial), pair))
