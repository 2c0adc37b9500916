"""``python -m webgraph_cluster`` runs the command."""

from ._cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
