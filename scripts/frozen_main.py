"""The entry point of the PyInstaller build.

There `sys.executable` is this program, so it also runs the parsers that need a child process.
"""

import sys

if "mlgui.data.readers.isolated_process" in sys.argv[3:4]:
    from mlgui.data.readers.isolated_process import main
else:
    from mlgui.cli import main
sys.exit(main())
