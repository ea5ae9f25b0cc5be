// RUN: dfops-opt %s --dfops-place --split-input-file --verify-diagnostics

func.func @main(%n: index) {
  dfops.on "gpu:0" {
    // expected-note @below {{is a kernel on gpu:0}}
    dfops.parallel %i in %n {
      // expected-error @below {{a GPU kernel cannot run 'dfops.spawn'; move it out}}
      %t = dfops.spawn {
      }
      dfops.join %t : !dfops.task
    }
  }
  return
}

// -----

func.func @main(%n: index) {
  dfops.on "gpu:0" {
    // expected-note @below {{is a kernel on gpu:0}}
    dfops.parallel %i in %n {
      // expected-error @below {{a GPU kernel cannot run 'dfops.print'}}
      dfops.print "i", %i : index
    }
  }
  return
}

// -----

func.func @main(%n: index) {
  dfops.on "gpu:0" {
    // expected-note @below {{is a kernel on gpu:0}}
    dfops.parallel %i in %n {
      // expected-error @below {{cannot choose a resource by an index that it computes}}
      %m = dfops.mutex "m"[%i]
    }
  }
  return
}

// -----

func.func @main(%n: index) {
  dfops.on "gpu:0" {
    %guard = dfops.mutex "guard"
    // expected-note @below {{is a kernel on gpu:0}}
    dfops.parallel %i in %n {
      // expected-error @below {{cannot wait with a timeout}}
      dfops.critical_section %guard {
      } {timeout_ms = 1}
    }
  }
  return
}

// -----

func.func @main(%n: index) {
  dfops.on "gpu:0" {
    %vector = dfops.var_handle "v" : !dfops.var<tensor<2xf32>>
    // expected-note @below {{is a kernel on gpu:0}}
    dfops.parallel %i in %n {
      // expected-error @below {{cannot use a variable that is not a scalar}}
      %x = dfops.read %vector : !dfops.var<tensor<2xf32>>
    }
  }
  return
}

// -----

func.func private @f() {
  // expected-error @below {{a GPU kernel cannot recurse}}
  func.call @f() : () -> ()
  return
}

func.func @main(%n: index) {
  dfops.on "gpu:0" {
    // expected-note @below {{is a kernel on gpu:0}}
    dfops.parallel %i in %n {
      func.call @f() : () -> ()
    }
  }
  return
}

// -----

func.func @main(%n: index) {
  dfops.on "gpu:0" {
    // expected-note @below {{is a kernel on gpu:0}}
    dfops.parallel %i in %n {
      // expected-error @below {{cannot run code on cpu:0}}
      dfops.on "cpu:0" {
      }
    }
  }
  return
}

// -----

func.func @main() {
  // expected-error @below {{cannot place queue "q" on gpu:0: barriers, queues and strings live on the host}}
  %q = dfops.queue "q" on "gpu:0" : !dfops.queue<[i64]>
  return
}
