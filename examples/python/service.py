"""Runs the service of ../c-api/service.mlir on one thread, and feeds it from another."""

import threading
import warnings
from pathlib import Path

import numpy as np

import dfops

# The compiler cannot see that the host feeds the queue and assigns the total.
warnings.simplefilter("ignore", dfops.CompileWarning)

session = dfops.Session()
service = session.load(dfops.load(Path(__file__).parent / "../c-api/service.mlir"))
session.variable("total").assign(0)

server = threading.Thread(target=service.run, args=["serve"])
server.start()
requests = session.queue("requests")
requests.enqueue_many(np.arange(1, 11))
requests.close()
server.join()
print("total:", session.variable("total").read())

try:
    requests.enqueue(11)
except dfops.errors.CancelledError as error:
    print(error.message)
