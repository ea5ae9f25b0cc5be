// Ctrl-C ends a run in which one task spins and another is parked.
// RUN: %python %S/Inputs/interrupt.py dfops-run %s

func.func @main() {
  %true = arith.constant true
  %task = dfops.spawn {
    dfops.print "running"
    scf.while : () -> () {
      scf.condition(%true)
    } do {
      scf.yield
    }
  }
  dfops.join %task : !dfops.task
  return
}
