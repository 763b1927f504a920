"""The flags of scripts/reproduce. Run as a module, it only checks them."""

import argparse
from collections.abc import Sequence

from ..harness.options import add_common


def parse(arguments: Sequence[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/reproduce",
        description="Reruns the experiments of Qiao and Créput's paper, checks every tree, and "
        "writes paper.csv, exponents.csv, paper.h5 and figures.",
    )
    add_common(parser, out="build/reproduce", limit=10)
    return parser.parse_args(arguments)


if __name__ == "__main__":
    parse()
