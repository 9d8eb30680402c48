"""One self-contained HTML file: settings, verdict, the playing curves and the coefficients."""

import json
from html import escape

from linreg_app.charts import assets, markup
from linreg_app.charts.training import training_scene
from linreg_app.exports import code
from linreg_app.fitting.defaults import Defaults
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.held_out import assess
from linreg_app.i18n import _, language
from linreg_app.wording import notes, results, verdict

_NO_NETWORK = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)
_STYLE = """
:root { --st-text-color: #1f2733; --st-background-color: #fff;
  --st-secondary-background-color: #f2f5f9; --st-font: system-ui, sans-serif }
@media (prefers-color-scheme: dark) { :root { --st-text-color: #eef1f5;
  --st-background-color: #0e1117; --st-secondary-background-color: #1d232d } }
body { background: var(--st-background-color); color: var(--st-text-color) }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem; max-width: 60rem;
  margin: 1.5rem auto; font-family: var(--st-font) }
h1 { margin: 0; font-size: 1.5rem; overflow-wrap: anywhere }
main .grid, main .formula { max-height: none }
"""


def report(experiment: Experiment, defaults: Defaults) -> bytes:
    design, said = experiment.design, verdict.verdict(experiment)
    title = _("Gradient descent on {file}", file=design.table.name)
    body = [
        f"<h1>{escape(title)}</h1>",
        markup.paragraph(
            f"{notes.size_line(design)} · {verdict.forecast_line(experiment)}", "aside"
        ),
        markup.paragraph(said.sentence, f"notice {said.tone}"),
        '<div class="linreg-player"></div>',
        markup.table(results.settings(experiment), _("Settings")),
        markup.table(results.coefficients(experiment), _("Coefficients")),
    ]
    if assessment := assess(experiment):
        body.append(markup.table(results.scores(assessment), _("Errors")))
    if experiment.run.status != "diverged":
        body.append(markup.paragraph(results.formula(experiment), "formula"))
    body += [
        markup.bullets(notes.all_notes(experiment, defaults)),
        markup.paragraph(code.command(experiment), "formula"),
    ]
    scene = json.dumps(training_scene(experiment).to_json()).replace("<", "\\u003c")
    plotly = (assets.PLOTLY_FOLDER / "plotly.min.js").read_text("utf-8")
    return f"""<!doctype html>
<html lang="{language.get()}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_NO_NETWORK}">
<title>{escape(title)}</title>
<style>{assets.styles()}{_STYLE}</style>
<main>{"".join(body)}</main>
<script>{plotly}</script>
<script type="module">{assets.script()}
new Player(document.querySelector(".linreg-player"), window.Plotly).load({scene}, "report");
</script>
</html>
""".encode()
