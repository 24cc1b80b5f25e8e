"""`hemicycle data …`. The `…_options` modules are imported for `--help`, so they import nothing slow."""

from argparse import ArgumentParser
from collections.abc import Callable

# Takes a command's name, its module (or `module:function`, where the function has another name) and its purpose.
AddCommand = Callable[[str, str, str], ArgumentParser]
