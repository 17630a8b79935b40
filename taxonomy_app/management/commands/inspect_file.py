import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from taxonomy_app.files.reading import KINDS
from taxonomy_app.management.files import FileCommand, add_option_argument, read_path


class Command(FileCommand):
    help = "Print, as JSON, how a file is understood and what becomes of its rows."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=KINDS, help="What the file holds.")
        parser.add_argument("file", type=Path, help="CSV, TSV, text, XLSX, XLS, ODS, JSON, XML or SKOS, maybe packed.")
        add_option_argument(parser)

    def handle(self, *args: Any, kind: str, file: Path, option: list[str], **options: Any) -> None:
        reading = read_path(kind, file, option)
        unicode = (getattr(self.stdout, "encoding", None) or "utf").lower().startswith("utf")
        self.stdout.write(json.dumps(reading.summary(), indent=2, ensure_ascii=not unicode))
