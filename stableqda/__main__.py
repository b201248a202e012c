import sys

from stableqda.cli import main

sys.exit(main())
