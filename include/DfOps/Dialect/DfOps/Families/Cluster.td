//===- Cluster.td - What the hosts of a job do together -------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_CLUSTER_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_CLUSTER_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

def DfOps_AllReduceOp : DfOps_Op<"all_reduce",
    [DfOps_Stateful, DfOps_IsStep, AllTypesMatch<["value", "result"]>]> {
  let summary = "Combine a value among the hosts of a job";
  let description = [{
    Waits until every host of the job has given a value, and gives each their
    `add`, `mul`, `min` or `max`, element by element. If their shapes, types or
    combiners differ, all get `invalid_argument`. Models `CollectiveReduce`.

    ```mlir
    %two = arith.constant 2 : index
    dfops.parallel %w in %two {
      dfops.on "/job:worker"[%w] {
        %mine = arith.constant dense<1.0> : tensor<4xf32>
        %all = dfops.all_reduce add %mine : tensor<4xf32>
      }
    }
    ```
  }];
  let arguments = (ins DfOps_Combiner:$combiner, AnyType:$value);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$combiner $value attr-dict `:` type($value)";
  let hasVerifier = 1;
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_CLUSTER_TD
