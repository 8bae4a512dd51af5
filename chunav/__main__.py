"""`python -m chunav`."""

from chunav.cli import main

main()
