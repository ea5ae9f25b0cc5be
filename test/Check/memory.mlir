// Lost updates of memory, and the checks through function values and `async`.
// RUN: dfops-opt %s --dfops-check -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

func.func @one_cell(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %n {
    %x = memref.load %cells[%c0] : memref<?xi64>
    %y = arith.addi %x, %x : i64
    // CHECK: [[@LINE+1]]:{{.*}} warning: an update of memory may be lost
    memref.store %y, %cells[%c0] : memref<?xi64>
  }
  return
}

func.func @every_cell(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %c4 {
    scf.for %i = %c0 to %n step %c1 {
      %x = memref.load %cells[%i] : memref<?xi64>
      %y = arith.addi %x, %x : i64
      // CHECK: [[@LINE+1]]:{{.*}} warning: an update of memory may be lost
      memref.store %y, %cells[%i] : memref<?xi64>
    }
  }
  return
}

func.func @histogram(%cells: memref<?xi64>, %data: memref<?xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %n {
    %bin = memref.load %data[%w] : memref<?xindex>
    %x = memref.load %cells[%bin] : memref<?xi64>
    %y = arith.addi %x, %x : i64
    // CHECK: [[@LINE+1]]:{{.*}} warning: an update of memory may be lost
    memref.store %y, %cells[%bin] : memref<?xi64>
  }
  return
}

func.func @few_bins(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %n {
    %bin = arith.remui %w, %c4 : index
    %x = memref.load %cells[%bin] : memref<?xi64>
    %y = arith.addi %x, %x : i64
    // CHECK: [[@LINE+1]]:{{.*}} warning: an update of memory may be lost
    memref.store %y, %cells[%bin] : memref<?xi64>
  }
  return
}

memref.global "private" @shared : memref<4xi64>

func.func private @bump_global() {
  %c0 = arith.constant 0 : index
  %global = memref.get_global @shared : memref<4xi64>
  %cells = memref.cast %global : memref<4xi64> to memref<?xi64>
  %x = memref.load %cells[%c0] : memref<?xi64>
  %y = arith.addi %x, %x : i64
  // CHECK: [[@LINE+1]]:{{.*}} warning: an update of memory may be lost
  memref.store %y, %cells[%c0] : memref<?xi64>
  return
}

func.func @through_a_value(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %bump = func.constant @bump_global : () -> ()
  dfops.parallel %w in %n {
    func.call_indirect %bump() : () -> ()
  }
  return
}

func.func @async_in_a_loop(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %n step %c1 {
    %done = async.execute {
      %x = memref.load %cells[%c0] : memref<?xi64>
      %y = arith.addi %x, %x : i64
      // CHECK: [[@LINE+1]]:{{.*}} warning: an update of memory may be lost
      memref.store %y, %cells[%c0] : memref<?xi64>
      async.yield
    }
  }
  return
}

func.func @pointer(%cell: !llvm.ptr, %n: index) {
  dfops.parallel %w in %n {
    %field = llvm.getelementptr %cell[1] : (!llvm.ptr) -> !llvm.ptr, i64
    %x = llvm.load %field : !llvm.ptr -> i64
    %y = llvm.add %x, %x : i64
    // CHECK: [[@LINE+1]]:{{.*}} warning: an update of memory may be lost
    llvm.store %y, %field : i64, !llvm.ptr
  }
  return
}

// The rest are correct.

func.func @own_cell(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %n {
    %x = memref.load %cells[%w] : memref<?xi64>
    %y = arith.addi %x, %x : i64
    memref.store %y, %cells[%w] : memref<?xi64>
  }
  return
}

func.func @own_cell_of_four(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %c4 {
    %x = memref.load %cells[%w] : memref<?xi64>
    %y = arith.addi %x, %x : i64
    memref.store %y, %cells[%w] : memref<?xi64>
  }
  return
}

func.func @own_rows(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %n {
    %first = arith.muli %w, %n : index
    scf.for %i = %c0 to %n step %c1 {
      %at = arith.addi %first, %i : index
      %x = memref.load %cells[%at] : memref<?xi64>
      %y = arith.addi %x, %x : i64
      memref.store %y, %cells[%at] : memref<?xi64>
    }
  }
  return
}

func.func @own_rows_of_four(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %c4 {
    %first = arith.muli %w, %n : index
    scf.for %i = %c0 to %n step %c1 {
      %at = arith.addi %first, %i : index
      %x = memref.load %cells[%at] : memref<?xi64>
      %y = arith.addi %x, %x : i64
      memref.store %y, %cells[%at] : memref<?xi64>
    }
  }
  return
}

func.func @own_stride(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %n {
    scf.for %i = %w to %c4 step %n {
      %x = memref.load %cells[%i] : memref<?xi64>
      %y = arith.addi %x, %x : i64
      memref.store %y, %cells[%i] : memref<?xi64>
    }
  }
  return
}

func.func @own_view(%bytes: memref<?xi8>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %n {
    %view = memref.view %bytes[%w][%c1] : memref<?xi8> to memref<?xi64>
    %x = memref.load %view[%c0] : memref<?xi64>
    %y = arith.addi %x, %x : i64
    memref.store %y, %view[%c0] : memref<?xi64>
  }
  return
}

func.func @own_buffer(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %n {
    %cells = memref.alloca(%n) : memref<?xi64>
    %x = memref.load %cells[%c0] : memref<?xi64>
    %y = arith.addi %x, %x : i64
    memref.store %y, %cells[%c0] : memref<?xi64>
  }
  return
}

func.func @own_ticket(%cells: memref<?xi64>, %next: memref<i64>, %one: i64, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %n {
    %ticket = memref.atomic_rmw addi %one, %next[] : (i64, memref<i64>) -> i64
    %at = arith.index_cast %ticket : i64 to index
    %x = memref.load %cells[%at] : memref<?xi64>
    %y = arith.addi %x, %x : i64
    memref.store %y, %cells[%at] : memref<?xi64>
  }
  return
}

func.func @locked(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = dfops.mutex "m"
  dfops.parallel %w in %n {
    dfops.critical_section %m {
      %x = memref.load %cells[%c0] : memref<?xi64>
      %y = arith.addi %x, %x : i64
      memref.store %y, %cells[%c0] : memref<?xi64>
    }
  }
  return
}

func.func @locked_bins(%cells: memref<?xi64>, %data: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %c4 {
    %bin = memref.load %data[%w] : memref<?xindex>
    %m = dfops.mutex "bins"[%bin]
    dfops.critical_section %m {
      %x = memref.load %cells[%bin] : memref<?xi64>
      %y = arith.addi %x, %x : i64
      memref.store %y, %cells[%bin] : memref<?xi64>
    }
  }
  return
}

func.func @intended(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  dfops.parallel %w in %n {
    %x = memref.load %cells[%c0] : memref<?xi64>
    %y = arith.addi %x, %x : i64
    memref.store %y, %cells[%c0] {dfops.allow_lost_updates} : memref<?xi64>
  }
  return
}

func.func @async_in_turn(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %n step %c1 {
    %done = async.execute {
      %x = memref.load %cells[%c0] : memref<?xi64>
      %y = arith.addi %x, %x : i64
      memref.store %y, %cells[%c0] : memref<?xi64>
      async.yield
    }
    async.await %done : !async.token
  }
  %x = memref.load %cells[%c0] : memref<?xi64>
  %y = arith.addi %x, %x : i64
  memref.store %y, %cells[%c0] : memref<?xi64>
  return
}

func.func @after_a_group(%cells: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %all = async.create_group %n : !async.group
  scf.for %i = %c0 to %n step %c1 {
    %done = async.execute {
      %one = arith.constant 1 : i64
      %old = memref.atomic_rmw addi %one, %cells[%c0] : (i64, memref<?xi64>) -> i64
      async.yield
    }
    %rank = async.add_to_group %done, %all : !async.token
  }
  async.await_all %all
  %x = memref.load %cells[%c0] : memref<?xi64>
  %y = arith.addi %x, %x : i64
  memref.store %y, %cells[%c0] : memref<?xi64>
  return
}
