"""Fetches benchmark instances, checks them against the catalogue and caches them."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import catalogue
from .store import Store


def _announced(instances: Sequence[catalogue.Instance]) -> Iterator[catalogue.Instance]:
    for number, instance in enumerate(instances, 1):
        if sys.stderr.isatty():
            print(f"[{number}/{len(instances)}] {instance.name}", file=sys.stderr)
        yield instance


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="tsplib/fetch",
        description=__doc__,
        epilog="Prints each file's path. With EMST_DATA_DIR set, files come from there alone.",
    )
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="an instance, or tsplib, national or large"
    )
    parser.add_argument("--offline", action="store_true", help="download nothing")
    parser.add_argument(
        "--catalogue", type=Path, default=catalogue.CATALOGUE, metavar="FILE", help="use this one"
    )
    options = parser.parse_args(arguments)
    try:
        instances = catalogue.load(options.catalogue)
        if options.names:
            instances = catalogue.select(instances, options.names)
        paths, missing = Store(offline=options.offline).gather(_announced(instances))
    except KeyError as error:
        parser.error(f"{options.catalogue} has no column {error}")
    except (LookupError, ValueError) as error:
        parser.error(str(error))
    except OSError as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
    except KeyboardInterrupt:
        return 130
    for path in paths.values():
        print(path)
    for line in missing:
        print(line, file=sys.stderr)
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
