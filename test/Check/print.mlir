// RUN: dfops-opt %s --dfops-print-resources -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHICH
// RUN: dfops-opt %s --dfops-print-held-locks -o /dev/null 2>&1 | FileCheck %s --check-prefix=HELD
// RUN: dfops-opt %s --dfops-print-concurrency -o /dev/null 2>&1 | FileCheck %s --check-prefix=BESIDE
// RUN: dfops-opt %s --dfops-print-placement -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHERE
// RUN: dfops-opt %s --dfops-draw -o /dev/null | FileCheck %s --check-prefix=DOT

// DOT: digraph dfops {
// DOT-DAG: [[MAIN:n[0-9]]] [shape=box, label="@main"];
// DOT-DAG: [[TASK:n[0-9]]] [shape=box, label="spawn, line {{[0-9]+}}"];
// DOT-DAG: [[A:n[0-9]]] [shape=octagon, label="mutex \"a\""];
// DOT-DAG: [[B:n[0-9]]] [shape=octagon, label="mutex \"b\"[...]"];
// Neither the quote nor `\l` nor the entity may mean anything to Graphviz.
// DOT-DAG: [[V:n[0-9]]] [shape=ellipse, label="variable \"\"\\l&amp;amp;é\""];
// DOT-DAG: [[MAIN]] -> [[TASK]] [style=dashed
// DOT-DAG: [[MAIN]] -> [[V]] [color=gray50, label="assign"];
// DOT-DAG: [[A]] -> [[B]] [style=bold, color=red
// DOT-DAG: [[B]] -> [[A]] [style=bold, color=red

func.func @main(%c: i1, %x: i64) {
  %three = arith.constant 3 : index
  // WHERE: [[@LINE+1]]:8: remark: mutex "a" is on cpu:1
  %a = dfops.mutex "a" on "cpu:1"
  %b = dfops.mutex "b"[%three]
  %v = dfops.var_handle "\"\\l&amp;é" : !dfops.var<i64>
  %either = arith.select %c, %a, %b : !dfops.mutex
  // WHICH: [[@LINE+2]]:3: remark: acts on mutex "a" or mutex "b"[3]
  // BESIDE: [[@LINE+1]]:3: remark: runs alone
  dfops.critical_section %either {
  }
  %task = dfops.spawn {
    // BESIDE: [[@LINE+2]]:5: remark: may run at once with other ops
    // HELD: [[@LINE+1]]:5: remark: holds nothing
    dfops.critical_section %a {
      dfops.critical_section %b {
      }
    }
  }
  // BESIDE: [[@LINE+1]]:3: note: beside 'dfops.critical_section'
  dfops.critical_section %b {
    dfops.critical_section %a {
      // HELD: [[@LINE+1]]:7: remark: holds mutex "b"[3], mutex "a"
      dfops.assign %v, %x : !dfops.var<i64>
    }
  }
  dfops.join %task : !dfops.task
  return
}
