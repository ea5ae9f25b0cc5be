"""cuts.py PROGRAM PREFIX: saves while two workers count, and reads each checkpoint back."""

import sys
import threading

import dfops

session = dfops.Session(cluster="ps:1,worker:2")
instance = session.load(dfops.load(sys.argv[1]))
if not session.is_first_host:
    sys.exit(session.serve())


def work():
    try:
        instance.run("work", 2, 2**60)
    except dfops.errors.CancelledError:
        pass


instance.run("start", 2)
workers = threading.Thread(target=work)
workers.start()
for number in range(20):
    session.save_checkpoint(f"{sys.argv[2]}-{number}")
while workers.is_alive():
    session.cancel()
    workers.join(0.01)
for number in range(20):
    session.restore_checkpoint(f"{sys.argv[2]}-{number}")
    server, theirs = instance.run("totals", 2)
    # A worker counts at home first, so the server lacks at most one of each.
    assert 0 <= theirs - server <= 2, (server, theirs)
print("consistent")
