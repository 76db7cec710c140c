import argparse
import re
import sys
import tempfile
from pathlib import Path

from comparison import output
from comparison.engines import KACHEL, PEERS, RAW_GLES, ROOT, Engine, Environment
from comparison.measures import Figure, MeasurementError, Trial
from comparison.rows import ROWS, Results, Row

ATTEMPTS = 3  # Filament 1.9 crashes now and then with 10,000 objects.
TABLE = re.compile(r"(?<=<!-- bench/compare writes this table\. -->\n\n)(\|.*\n)*")


def measure(row: Row, engine: Engine, setup: Environment) -> Figure | None:
    for _ in range(ATTEMPTS):
        with tempfile.TemporaryDirectory() as folder:
            try:
                return row.measure(Trial(engine, {**setup, **row.setup}, row.workload, Path(folder)))
            except MeasurementError as error:
                print(f"{row.title}: {engine.name} failed: {error}", file=sys.stderr)
    return None


def best(row: Row, engine: Engine) -> Figure | None:
    setups = engine.setups if row.tries_every_setup else engine.setups[:1]
    figure = min(filter(None, (measure(row, engine, setup) for setup in setups)), default=None)
    print(f"{row.title}: {engine.name}: {output.cell(figure)} {row.unit}", file=sys.stderr)
    return figure


def update_docs(results: Results, table: str) -> None:
    page = ROOT / "docs/performance.md"
    page.write_text(TABLE.sub(lambda _: table, page.read_text()))
    (ROOT / "docs/comparison.svg").write_text(output.chart(results))


def main() -> int:
    parser = argparse.ArgumentParser("bench/compare", description="With either option, the table is only printed.")
    parser.add_argument("--rows", default="", metavar="PATTERN", help="only the rows whose titles match")
    parser.add_argument("--engines", default="", metavar="PATTERN", help="only the engines whose names match")
    options = parser.parse_args()

    engines = [e for e in (KACHEL, *PEERS, RAW_GLES) if e.program.exists() and re.search(options.engines, e.name)]
    results = [
        (
            row,
            {engine.name: best(row, engine) for engine in engines if row.takes(engine) and engine.draws(row.workload)},
        )
        for row in ROWS
        if re.search(options.rows, row.title)
    ]
    table = output.table(results, [engine.name for engine in engines])
    print(table, end="")
    if not options.rows and not options.engines:
        update_docs(results, table)
    return 0 if all(all(figures.values()) for _, figures in results) else 1


if __name__ == "__main__":
    sys.exit(main())
