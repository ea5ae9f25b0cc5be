// RUN: dfops-opt %s --dfops-check-lost-updates --split-input-file --verify-diagnostics

func.func private @double(%v: !dfops.var<i64>) {
  // expected-note @below {{the value comes from this read}}
  %old = dfops.read %v : !dfops.var<i64>
  %new = arith.addi %old, %old : i64
  // expected-warning @below {{an update of variable "shared" may be lost}}
  // expected-note @below {{or use one atomic op, such as 'dfops.assign_add'}}
  dfops.assign %v, %new : !dfops.var<i64>
  return
}

func.func @one_helper_with_two_handles(%one: i64) {
  %own = dfops.var_handle "own" : !dfops.var<i64>
  %shared = dfops.var_handle "shared" : !dfops.var<i64>
  // expected-note @below {{in a task started here}}
  %task = dfops.spawn {
    // expected-note @below {{another task writes it here}}
    dfops.assign_add %shared, %one : !dfops.var<i64>
  }
  func.call @double(%own) : (!dfops.var<i64>) -> ()
  // expected-note @below {{called from here}}
  func.call @double(%shared) : (!dfops.var<i64>) -> ()
  dfops.join %task : !dfops.task
  func.call @double(%shared) : (!dfops.var<i64>) -> ()
  return
}

// -----

func.func private @double(%v: !dfops.var<i64>) {
  %old = dfops.read %v : !dfops.var<i64>
  %new = arith.addi %old, %old : i64
  dfops.assign %v, %new : !dfops.var<i64>
  return
}

func.func @none_of_these_race(%n: index, %slots: index) {
  %m = dfops.mutex "m"
  %locked = dfops.var_handle "locked" : !dfops.var<i64>
  %sloppy = dfops.var_handle "sloppy" {allow_lost_updates} : !dfops.var<i64>
  dfops.parallel %i in %n {
    dfops.critical_section %m {
      func.call @double(%locked) : (!dfops.var<i64>) -> ()
    }
    func.call @double(%sloppy) : (!dfops.var<i64>) -> ()

    %own = dfops.var_handle "own"[%i] : !dfops.var<i64>
    func.call @double(%own) : (!dfops.var<i64>) -> ()

    %slot = arith.remui %i, %slots : index
    %stripe = dfops.mutex "stripe"[%slot]
    %striped = dfops.var_handle "striped"[%slot] : !dfops.var<i64>
    dfops.critical_section %stripe {
      func.call @double(%striped) : (!dfops.var<i64>) -> ()
    }

    %sum = dfops.temporary_variable "sum" : !dfops.temp<i64>
    %old = dfops.read %sum : !dfops.temp<i64>
    dfops.assign %sum, %old : !dfops.temp<i64>
    %final = dfops.destroy_temporary_variable %sum : !dfops.temp<i64>
  }
  return
}

// -----

func.func @a_shared_temporary(%n: index) {
  %sum = dfops.temporary_variable "sum" : !dfops.temp<tensor<4xf32>>
  // expected-note @below {{in a task started here}}
  dfops.parallel %i in %n {
    // expected-note @below {{the value comes from this read}}
    %old = dfops.read %sum : !dfops.temp<tensor<4xf32>>
    %new = linalg.add ins(%old, %old : tensor<4xf32>, tensor<4xf32>)
                      outs(%old : tensor<4xf32>) -> tensor<4xf32>
    // expected-warning @below {{an update of temporary "sum" may be lost}}
    // expected-note @below {{another task runs this same write}}
    // expected-note @below {{hold one mutex from the read to the write}}
    dfops.assign %sum, %new : !dfops.temp<tensor<4xf32>>
  }
  %final = dfops.destroy_temporary_variable %sum : !dfops.temp<tensor<4xf32>>
  return
}

// -----

func.func @a_second_look_under_the_lock(%n: index) {
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" : !dfops.var<i64>
  dfops.parallel %i in %n {
    %old = dfops.read %v : !dfops.var<i64>
    %new = arith.muli %old, %old : i64
    dfops.critical_section %m {
      %now = dfops.read %v : !dfops.var<i64>
      %same = arith.cmpi eq, %old, %now : i64
      scf.if %same {
        dfops.assign %v, %new : !dfops.var<i64>
      }
    }
  }
  return
}

// -----

func.func @initialised_on_first_use(%n: index, %x: i64) {
  %m = dfops.mutex "m"
  %v = dfops.var_handle "v" : !dfops.var<i64>
  dfops.parallel %i in %n {
    dfops.critical_section %m {
      %ready = dfops.is_initialized %v : !dfops.var<i64>
      scf.if %ready {
      } else {
        dfops.assign %v, %x : !dfops.var<i64>
      }
    }
    dfops.assign_add %v, %x : !dfops.var<i64>
  }
  return
}
