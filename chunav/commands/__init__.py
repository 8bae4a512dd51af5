"""One file to a command. Each imports its heavy parts when run, so that `--help` is quick."""
