// The ops on lists, arrays and stacks. Neither this file nor v2-lists.mlirbc may ever change.
!list = !dfops.list<tensor<?xi32>>
!array = !dfops.array<tensor<?xi32>>

func.func @main() -> (tensor<?xi32>, tensor<1xi64>, tensor<?x?xi32>, index, tensor<?xi32>) {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %rows = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %order = arith.constant dense<[1, 0]> : tensor<2xi64>
  %pair = arith.constant dense<2> : tensor<1xi32>

  %empty = dfops.list_new %zero shape(%pair : tensor<1xi32>) limit %two : !list
  %list = dfops.list_scatter %empty[%order : tensor<2xi64>], %rows : !list, tensor<2x2xi32>
  %rest, %last = dfops.list_pop %list shape(%pair : tensor<1xi32>) : !list
  %first = dfops.list_get %rest[%zero] shape(%pair : tensor<1xi32>) : !list
  %twice = dfops.list_push %rest, %first : !list
  %three = dfops.list_set %twice[%two], %last {grows} : !list
  %zeros = dfops.list_zeros_like %three : !list
  %same = dfops.list_add %three, %zeros : !list
  %flat, %lengths = dfops.list_concat %same unset_lengths(%order : tensor<2xi64>) : !list
  %again = dfops.list_split %empty, %flat, %lengths : !list, tensor<?xi32>, tensor<?xi64>
  %any = dfops.list_cast %again : !list to !dfops.list<none>
  %size = dfops.list_size %any : !dfops.list<none>
  %short = dfops.list_resize %again, %two : !list
  %shape = dfops.list_shape %short : !list
  %batch = dfops.list_gather %short : !list

  %array = dfops.array_new %zero {grows, reads_once, same_shapes} : !array
  dfops.array_split %array, %flat, %lengths : !array, tensor<?xi32>, tensor<?xi64>
  %sums = dfops.array_gradient %array, "loss" : !array -> !array
  %joined:2 = dfops.array_concat %array : !array
  dfops.array_scatter %sums[%order : tensor<2xi64>], %batch : !array, tensor<?x?xi32>
  dfops.array_write %sums[%zero], %last : !array
  %gathered = dfops.array_gather %sums[%order : tensor<2xi64>] : !array
  %unwritten = dfops.array_read %sums[%two] : !array
  %count = dfops.array_size %array : !array
  dfops.array_close %array : !array
  %both = arith.addi %size, %count : index

  %stack = dfops.stack_new limit %two : !dfops.stack<tensor<?xi32>>
  dfops.stack_push %stack, %unwritten : !dfops.stack<tensor<?xi32>>
  %top = dfops.stack_pop %stack : !dfops.stack<tensor<?xi32>>
  dfops.stack_close %stack : !dfops.stack<tensor<?xi32>>
  return %joined#0, %shape, %gathered, %both, %top
      : tensor<?xi32>, tensor<1xi64>, tensor<?x?xi32>, index, tensor<?xi32>
}
