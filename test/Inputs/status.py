"""`%exit COMMAND...`: runs it, and prints all its output and then `exit N`."""

import subprocess
import sys

print(f"exit {subprocess.call(sys.argv[1:], stderr=subprocess.STDOUT)}")
