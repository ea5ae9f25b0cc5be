// A server starts a task for each request, and answers through a queue that came with it. Each of 100
// clients gives up after a second, which one of them must. Closing the requests shuts it down.
//
// It prints the sum of the answers, and how many clients gave up:
// CHECK: 328181 : i64
// CHECK-NEXT: 1 : i64

!reply = !dfops.queue<[i64]>
!requests = !dfops.queue<[i64, !reply]>
!count = !dfops.var<i64>

// Request 13 gets no answer.
func.func private @handle(%x: i64, %reply: !reply) {
  %unlucky = arith.constant 13 : i64
  %answers = arith.cmpi ne, %x, %unlucky : i64
  scf.if %answers {
    %square = arith.muli %x, %x : i64
    dfops.enqueue %reply, %square : !reply
  }
  return
}

func.func private @serve(%requests: !requests) {
  %true = arith.constant true
  // The group ends when the last handler has.
  dfops.task_group %handlers {
    dfops.try {
      scf.while : () -> () {
        scf.condition(%true)
      } do {
        %x, %reply = dfops.dequeue %requests : !requests
        dfops.spawn in %handlers {
          func.call @handle(%x, %reply) : (i64, !reply) -> ()
        }
        scf.yield
      }
    } catch out_of_range {
    }
  }
  return
}

func.func @main() -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %patience = arith.constant 1000 : i64
  %clients = arith.constant 100 : index
  %sum = dfops.new : !count
  %late = dfops.new : !count
  dfops.assign %sum, %zero : !count
  dfops.assign %late, %zero : !count

  %requests = dfops.new {capacity = 0} : !requests
  %server = dfops.spawn {
    func.call @serve(%requests) : (!requests) -> ()
  }
  dfops.parallel %client in %clients {
    // With room for the answer, a handler never waits for a client that has left.
    %reply = dfops.new {capacity = 1} : !reply
    %x = arith.index_cast %client : index to i64
    dfops.enqueue %requests, %x, %reply : !requests
    dfops.select case {
      %answer = dfops.dequeue %reply : !reply
      dfops.assign_add %sum, %answer : !count
    } case {
      dfops.sleep %patience
      dfops.assign_add %late, %one : !count
    }
  }
  dfops.queue_close %requests : !requests
  dfops.join %server : !dfops.task

  %total = dfops.read %sum : !count
  %lost = dfops.read %late : !count
  return %total, %lost : i64, i64
}
