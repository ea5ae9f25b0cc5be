"""Prints a long function that holds a lock, a temporary and many tasks throughout."""

ROUNDS = 200
print("""
!t = !dfops.temp<tensor<2xf32>>
func.func @main(%limit: i64) -> tensor<2xf32> {
  %zero = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %v = dfops.var_handle "v" : !dfops.var<i64>
  dfops.assign %v, %zero : !dfops.var<i64>
  %m = dfops.mutex "m"
  %lock = dfops.mutex_lock %m
  %t = dfops.temporary_variable "t" : !t""")
for i in range(ROUNDS):
    print(f"""
  %n{i} = dfops.count_up_to %v, %limit : !dfops.var<i64>
  %y{i} = arith.maximumf %x, %x : tensor<2xf32>
  scf.for %i = %c0 to %c1 step %c1 {{
    dfops.assign_add %t, %y{i} : !t
  }}
  %task{i} = dfops.spawn {{
    dfops.critical_section %m {{
      dfops.assign_add %t, %y{i} : !t
    }}
  }}""")
print("  dfops.consume_mutex_lock %lock")
for i in range(ROUNDS):
    print(f"  dfops.join %task{i} : !dfops.task")
print("  %sum = dfops.destroy_temporary_variable %t : !t\n  return %sum : tensor<2xf32>\n}")
