"""``python -m webgraph_cluster`` runs the command."""

from ._cli.main import run

if __name__ == "__main__":
    run()
