"""Sends SIGINT to a command once it has printed a line, and checks that this ends it."""

import signal
import subprocess
import sys

# A child inherits "ignore", which a shell sets for a job in the background.
signal.signal(signal.SIGINT, signal.default_int_handler)
process = subprocess.Popen(sys.argv[1:], stderr=subprocess.PIPE)
assert process.stderr.readline() == b"running\n"
process.send_signal(signal.SIGINT)
assert process.wait() == -signal.SIGINT
