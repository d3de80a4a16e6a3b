"""Run the cells of the papers' tables that are not done yet, cheapest first, and write docs/results.md."""

import argparse
import sys
from pathlib import Path

import yaml
from reproduction.records import Records
from reproduction.running import Reproduction

HERE = Path(__file__).resolve().parent


def main() -> None:
    plan = yaml.safe_load((HERE / "tables.yaml").read_bytes())
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--table", nargs="+", default=[], choices=plan["tables"], help="by default, all")
    options.add_argument(
        "--match", nargs="+", default=[], metavar="KEY=VALUE", help="only cells whose names have all of these"
    )
    options.add_argument(
        "--minutes", type=float, default=240, help="stop after this long; 0 only writes the page"
    )
    options.add_argument("--jobs", type=int, default=1, help="cells to run at once, a core each")
    options.add_argument("--only-missing", action="store_true", help="keep records from older code")
    options.add_argument("--list", action="store_true", help="name the cells that would run, in order")
    chosen = options.parse_args()
    if chosen.jobs < 1:
        options.error("--jobs must be at least 1")

    reproduction = Reproduction(
        plan, Records(HERE / "results"), HERE.parent / "outputs/reproduce", HERE.parent / "docs/results.md"
    )
    cells = []
    if chosen.minutes > 0:
        cells = reproduction.pending(chosen.table, chosen.match, chosen.only_missing)
    if chosen.list:
        print("\n".join(cell.name for cell in cells))
        return
    print(f"{len(cells)} cells to run.", flush=True)
    sys.exit(not reproduction.run_all(cells, chosen.jobs, 60 * chosen.minutes))


if __name__ == "__main__":
    main()
