"""The script that keeps the translation catalogues, as a module."""

from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

_spec = spec_from_file_location("catalogues", Path(__file__).parents[2] / "packaging" / "catalogues.py")
catalogues = module_from_spec(_spec)
_spec.loader.exec_module(catalogues)
