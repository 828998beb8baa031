"""`python -m webhand` is the `webhand` command."""

from webhand.cli.main import main

main()
