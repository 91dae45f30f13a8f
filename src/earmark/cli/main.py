"""The `earmark` command. Each subcommand imports its libraries only when it runs."""

import typer

from earmark.cli.audit import audit
from earmark.cli.compare import compare
from earmark.cli.corpora import corpora
from earmark.cli.dnsmos import dnsmos
from earmark.cli.evaluate import evaluate
from earmark.cli.init import init
from earmark.cli.lineage import lineage
from earmark.cli.locate import locate
from earmark.cli.profile import profile
from earmark.cli.rehearse import rehearse
from earmark.cli.report import report
from earmark.cli.score import score
from earmark.cli.sets import export, rebuild, synth
from earmark.cli.ship import ship
from earmark.core.errors import exit_on_error

app = typer.Typer(
    help="Speech quality assessment, reproducibly.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


for command in (
    score, locate, dnsmos, evaluate, synth, export, rebuild, init, profile, rehearse, corpora,
    compare, lineage, audit, report, ship,
):  # fmt: skip
    app.command()(command)


def main() -> None:
    with exit_on_error():
        app()
