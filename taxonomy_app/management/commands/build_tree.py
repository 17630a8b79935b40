import json
import time
from argparse import ArgumentParser, BooleanOptionalAction
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from algorithms.attributes.rebuild import rebuild
from algorithms.build import build
from algorithms.demand.merging import for_building
from algorithms.demand.preparation import Curation, Preparation
from algorithms.editing.rerun import rerun
from algorithms.errors import Refused
from algorithms.metrics import measure_tree
from algorithms.problem import Built, Problem
from algorithms.settings import BuildSettings, Settings
from algorithms.tree import Tree
from algorithms.warmup import tiny_shop
from taxonomy_app.declared import declared_settings
from taxonomy_app.files.writing.documents import write_sets, write_tree
from taxonomy_app.management.files import FileCommand, add_option_argument
from taxonomy_app.management.inputs import InputReader, Start

INPUTS = {
    "--catalog": "The products, with their titles, attributes and live categories.",
    "--results": "The products that each search returned. Other searches are matched against the catalog.",
    "--sets": "Result sets in the CTCR authors’ JSON, scored as given.",
    "--existing-tree": "The live tree, where the catalog does not spell it out.",
    "--popularity": "Sales or views per product.",
    "--part-worths": "A part-worth per attribute value.",
    "--ratings": "Rated products, to which conjoint analysis fits the part-worths.",
    "--start": "A tree to re-run, such as an earlier --out. Its locks hold.",
}
LISTS = {
    "--set-aside": ("PATH", "Leave a collection, such as Sale, out of the live tree."),
    "--stop": ("PHRASE", "Remove the searches that contain this, such as the shop’s name."),
    "--bar": ("ATTRIBUTE", "Never make categories from this attribute."),
    "--pin": ("ATTRIBUTE", "Split by this attribute first."),
    "--weight": ("ATTRIBUTE=N", "Above 1, make this attribute a likelier choice."),
}


class Command(FileCommand):
    help = (
        "Build a category tree from files, and write it as JSON. It needs --out and products: "
        "start with --catalog and --queries. inspect_file shows how each file is read."
    )

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        usage = "%(prog)s --out TREE.json [--catalog FILE] [--queries FILE] [--sets FILE] [option ...]"
        return super().create_parser(prog_name, subcommand, usage=usage, **kwargs)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--out", type=Path, required=True, metavar="TREE.json", help="Where the tree goes.")
        parser.add_argument("--out-sets", type=Path, metavar="SETS.json", help="Also write the scored result sets.")
        parser.add_argument(
            "--queries", type=Path, action="append", default=[], metavar="FILE", help="Searches. Several add up."
        )
        for flag, about in INPUTS.items():
            parser.add_argument(flag, type=Path, metavar="FILE", help=about)
        parser.add_argument("--under", metavar="PATH", help="Change only this category of --start.")
        parser.add_argument("--rebuild", metavar="ATTRIBUTE", help="Make this the first choice there, with no re-run.")
        for flag, (metavar, about) in LISTS.items():
            parser.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{about} Repeatable.")
        add_option_argument(parser, "KIND.")
        _add_settings(parser, "building", BuildSettings)
        _add_settings(parser, "preparing searches", Preparation)

    def handle(self, *args: Any, out: Path, out_sets: Path | None, **options: Any) -> None:
        settings, preparation = BuildSettings.pick(options), Preparation.pick(options)
        for path in filter(None, (out, out_sets)):
            if path.is_dir() or not path.parent.is_dir():
                raise Refused(f"{path} must be a file in a folder that exists.")
        self.verbose = options["verbosity"] > 0
        self.show_progress("Reading", 0)
        inputs = InputReader(options, self.tell).inputs()

        self.show_progress("Loading the builder, which the first run also compiles", 0)
        loading = time.perf_counter()
        _load_builder(settings.resolved(has_searches=bool(inputs.given_sets or inputs.log or inputs.results)))
        started = time.perf_counter()
        self.show_progress("Preparing", 0)
        problem = inputs.problem(preparation, Curation(stop_list=options["stop"]), self.tell)
        steered = problem if inputs.given_sets else for_building(problem, preparation, settings)
        built = self.make_tree(steered, settings, inputs.start, options["rebuild"])
        seconds = time.perf_counter() - started

        summary = {
            "metrics": asdict(measure_tree(built.tree, problem, settings)),
            "seconds": round(seconds, 4),
            "loading_seconds": round(started - loading, 4),
            "optimal": bool(built.optimal) and len(steered.sets) == len(problem.sets),
        }
        with out.open("wb") as file:
            write_tree(file, built.tree, problem.catalog.ids, **summary)
        if out_sets:
            with out_sets.open("wb") as file:
                write_sets(file, problem.sets, problem.catalog.ids)
        self.overwrite_line("")
        self.stdout.write(json.dumps(summary | {"categories": len(built.tree), "products": len(problem.catalog)}))

    def make_tree(self, problem: Problem, settings: BuildSettings, start: Start | None, attribute: str | None) -> Built:
        if start is None:
            return build(problem, settings, self.show_progress)
        tree, category = start.tree, start.category
        if attribute:
            settings = settings.resolved(has_searches=False)
            return Built(rebuild(tree, category, attribute, problem.catalog, settings))
        return Built(rerun(tree, problem, int(tree.labels.ids[category]), settings, tree.next_id, self.show_progress))

    def tell(self, remark: str) -> None:
        if self.verbose:
            self.overwrite_line("")
            self.stderr.write(remark, style_func=str)

    def show_progress(self, stage: str, done: float, score: float | None = None) -> bool:
        self.overwrite_line(f"{stage} {done:.0%}" + ("" if score is None else f", best score {score:.3f}"))
        return False

    def overwrite_line(self, text: str) -> None:
        if self.verbose and self.stderr.isatty():
            self.stderr.write(f"\r\x1b[K{text}", style_func=str, ending="")
            self.stderr.flush()


def _load_builder(settings: BuildSettings) -> None:
    """Run it on a tiny shop. A server pays for imports and compiled loops once, so they are timed apart."""
    shop = tiny_shop()
    rehearsal = BuildSettings(algorithm=settings.algorithm, effort="quick", page_size=4, cores=1)
    build(replace(shop, existing=Tree.flat(len(shop.catalog))), rehearsal)


def _add_settings(parser: ArgumentParser, title: str, group: type[Settings]) -> None:
    section = parser.add_argument_group(title)
    for setting in declared_settings(group):
        flag = f"--{setting.name.replace('_', '-')}"
        about = f"{setting.about.label}. {setting.about.help}".replace("%", "%%")
        if setting.kind is bool:
            section.add_argument(flag, action=BooleanOptionalAction, default=setting.default, help=about)
        else:
            default = "" if setting.default is None else f" Default: {setting.default}."
            metavar = None if setting.about.choices else "N"
            kinds: dict[str, Any] = {"type": setting.kind, "choices": setting.about.choices, "metavar": metavar}
            section.add_argument(flag, default=setting.default, help=about + default, **kinds)
