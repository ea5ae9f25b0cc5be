// RUN: dfops-opt %s --dfops-check --split-input-file --verify-diagnostics

!counts = !dfops.table<mutable, i64, i64>

func.func @lost_update(%key: i64) {
  %t = dfops.table "counts" : !counts
  // expected-note @below {{in a task started here}}
  %task = dfops.spawn {
    // expected-note @below {{another task writes it here}}
    dfops.table_remove %t, %key : !counts, i64
  }
  // expected-note @below {{the value comes from this read}}
  %old = dfops.table_find %t, %key, %key : !counts, i64, i64
  %new = arith.addi %old, %key : i64
  // expected-warning @below {{an update of table "counts" may be lost}}
  // expected-note @below {{or declare the table with {allow_lost_updates}}}
  dfops.table_insert %t, %key, %new : !counts, i64, i64
  dfops.join %task : !dfops.task
  return
}

// -----

// Only a static table needs filling.
func.func @never_filled(%key: i64) {
  %fixed = dfops.table "fixed" : !dfops.table<static, i64, i64>
  %open = dfops.table "open" : !dfops.table<mutable, i64, i64>
  %a = dfops.table_find %open, %key, %key : !dfops.table<mutable, i64, i64>, i64, i64
  // expected-warning @below {{table "fixed" has no value here}}
  %b = dfops.table_find %fixed, %key, %key : !dfops.table<static, i64, i64>, i64, i64
  return
}

// -----

func.func @kinds_disagree() {
  // expected-note @below {{first declared here}}
  %a = dfops.table "t" : !dfops.table<static, i64, i64>
  // expected-error @below {{has other settings here}}
  %b = dfops.table "t" : !dfops.table<mutable, i64, i64>
  return
}
