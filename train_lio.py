"""The same as `lio train`: python train_lio.py --config er_2_1"""

import sys

from lio.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
