import sys

from lio.cli import main

sys.exit(main())
