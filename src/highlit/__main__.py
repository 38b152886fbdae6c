import sys

from highlit.cli import main

sys.exit(main())
