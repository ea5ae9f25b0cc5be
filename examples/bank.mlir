// Eight tellers make 40,000 transfers between ten accounts. Each account has a
// mutex of its own, so transfers between different accounts run at once. The
// results are the total, which no transfer changes, and the number of transfers.
//
// It prints:
// CHECK: 10000 : i64
// CHECK-NEXT: 40000 : i64

// Adds to an account whose mutex the caller holds.
func.func private @deposit(%account: index, %amount: i64) {
  %mutex = dfops.mutex "account"[%account]
  %balance = dfops.var_handle "balance"[%account] guarded_by %mutex : !dfops.var<i64>
  %old = dfops.read %balance : !dfops.var<i64>
  %new = arith.addi %old, %amount : i64
  dfops.assign %balance, %new : !dfops.var<i64>
  return
}

func.func private @transfer(%from: index, %to: index, %amount: i64) {
  // Every teller locks the lower number first, so no two can wait for each other.
  %lower = arith.minui %from, %to : index
  %higher = arith.maxui %from, %to : index
  %first = dfops.mutex "account"[%lower]
  %second = dfops.mutex "account"[%higher]
  %first_lock = dfops.mutex_lock %first
  %second_lock = dfops.mutex_lock %second
  %zero = arith.constant 0 : i64
  %debit = arith.subi %zero, %amount : i64
  func.call @deposit(%from, %debit) : (index, i64) -> ()
  func.call @deposit(%to, %amount) : (index, i64) -> ()
  dfops.consume_mutex_lock %second_lock
  dfops.consume_mutex_lock %first_lock
  return
}

func.func @main() -> (i64, i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %accounts = arith.constant 10 : index
  %others = arith.constant 9 : index
  %tellers = arith.constant 8 : index
  %transfers_each = arith.constant 5000 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %opening_balance = arith.constant 1000 : i64

  %done = dfops.var_handle "done" : !dfops.var<i64>
  dfops.assign %done, %zero : !dfops.var<i64>
  scf.for %account = %c0 to %accounts step %c1 {
    %mutex = dfops.mutex "account"[%account]
    %balance = dfops.var_handle "balance"[%account] : !dfops.var<i64>
    dfops.critical_section %mutex {
      dfops.assign %balance, %opening_balance : !dfops.var<i64>
    }
  }

  dfops.parallel %teller in %tellers {
    scf.for %i = %c0 to %transfers_each step %c1 {
      // Two different accounts, in a pattern that differs from teller to teller.
      %turn = arith.addi %i, %teller : index
      %from = arith.remui %turn, %accounts : index
      %gap = arith.remui %i, %others : index
      %next = arith.addi %from, %c1 : index
      %ahead = arith.addi %next, %gap : index
      %to = arith.remui %ahead, %accounts : index
      %amount = arith.index_cast %ahead : index to i64
      func.call @transfer(%from, %to, %amount) : (index, index, i64) -> ()
      dfops.assign_add %done, %one : !dfops.var<i64>
    }
  }

  %total = scf.for %account = %c0 to %accounts step %c1 iter_args(%sum = %zero) -> i64 {
    %mutex = dfops.mutex "account"[%account]
    %balance = dfops.var_handle "balance"[%account] : !dfops.var<i64>
    %value = dfops.critical_section %mutex -> i64 {
      %held = dfops.read %balance : !dfops.var<i64>
      dfops.yield %held : i64
    }
    %next = arith.addi %sum, %value : i64
    scf.yield %next : i64
  }
  %count = dfops.read %done : !dfops.var<i64>
  return %total, %count : i64, i64
}
