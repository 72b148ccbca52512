"""`python -m loresift_tui`"""

import sys

from loresift_tui.cli import main

sys.exit(main())
