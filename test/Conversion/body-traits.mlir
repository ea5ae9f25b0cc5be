// What the runtime is told of a body: 1 is shallow, 2 prompt, and 4 that its frames may leave
// their stack while it waits.
// RUN: dfops-opt %s --dfops-convert-to-runtime | FileCheck %s

!count = !dfops.var<i64>
!queue = !dfops.queue<[i64]>

func.func private @nap(%ms: i64) {
  dfops.sleep %ms
  return
}

func.func private @take(%q: !queue) {
  %x = dfops.dequeue %q : !queue
  return
}

func.func @main(%n: index, %x: i64) {
  %v = dfops.var_handle "v" : !count
  %q = dfops.queue "q" : !queue
  %m = dfops.mutex "m"
  %gate = dfops.promise : !dfops.promise
  // CHECK: "dfopsParallel"({{[^,]*, [^,]*, [^,]*}}, %c7_i64
  dfops.parallel %i in %n {
    dfops.await %gate : !dfops.promise
    func.call @nap(%x) : (i64) -> ()
    dfops.assign_add %v, %x : !count
  }
  // CHECK: "dfopsParallel"({{[^,]*, [^,]*, [^,]*}}, %c3_i64
  dfops.parallel %i in %n {
    func.call @take(%q) : (!queue) -> ()
  }
  // CHECK: "dfopsParallel"({{[^,]*, [^,]*, [^,]*}}, %c3_i64
  dfops.parallel %i in %n {
    dfops.critical_section %m {
      dfops.sleep %x
    }
  }
  // CHECK: "dfopsParallel"({{[^,]*, [^,]*, [^,]*}}, %c3_i64
  dfops.parallel %i in %n {
    dfops.task_group %group {
      dfops.sleep %x
    }
  }
  // CHECK: "dfopsParallel"({{[^,]*, [^,]*, [^,]*}}, %c0_i64
  dfops.parallel %i in %n {
    dfops.print "x", %x : i64
  }
  return
}
