// RUN: dfops-opt %s --dfops-check --split-input-file -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:

// CHECK: warning: {{.*}}mutex "a"
func.func @in_async() {
  %a = dfops.mutex "a"
  %b = dfops.mutex "b"
  %token = async.execute {
    dfops.critical_section %a {
      dfops.critical_section %b {
      }
    }
    async.yield
  }
  dfops.critical_section %b {
    dfops.critical_section %a {
    }
  }
  async.await %token : !async.token
  return
}

// -----

func.func private @lock(%m: !dfops.mutex) {
  dfops.critical_section %m {
  }
  return
}
func.func private @skip(%m: !dfops.mutex) {
  return
}
func.func private @under(%outer: !dfops.mutex, %inner: !dfops.mutex, %f: (!dfops.mutex) -> ()) {
  dfops.critical_section %outer {
    func.call_indirect %f(%inner) : (!dfops.mutex) -> ()
  }
  return
}

// CHECK: warning: {{.*}}mutex "c"
func.func @through_values(%which: i1) {
  %c = dfops.mutex "c"
  %d = dfops.mutex "d"
  %lock = func.constant @lock : (!dfops.mutex) -> ()
  %skip = func.constant @skip : (!dfops.mutex) -> ()
  %either = arith.select %which, %lock, %skip : (!dfops.mutex) -> ()
  %task = dfops.spawn {
    func.call @under(%c, %d, %either) : (!dfops.mutex, !dfops.mutex, (!dfops.mutex) -> ()) -> ()
  }
  func.call @under(%d, %c, %lock) : (!dfops.mutex, !dfops.mutex, (!dfops.mutex) -> ()) -> ()
  // Only the function that is passed counts.
  func.call @under(%c, %c, %skip) : (!dfops.mutex, !dfops.mutex, (!dfops.mutex) -> ()) -> ()
  dfops.join %task : !dfops.task
  return
}
