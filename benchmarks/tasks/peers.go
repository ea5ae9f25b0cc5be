// The Go side of ../goroutines.py. `peers NAME N` runs one workload and prints a line of JSON.
// Each workload does the same work as NAME.mlir, and returns the same checksum.
package main

import (
	"encoding/json"
	"log"
	"os"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// A workload returns its checksum and the number of operations that it timed.
var workloads = map[string]func(n int64) (sum, ops int64){
	"spawn_join": spawnJoin, "small_tasks": smallTasks, "fib": fib, "ring": ring,
	"ping_pong": pingPong, "fan_in": fanIn, "blocked": blocked, "mutex": mutex, "channel": channel,
}

// parallel runs a goroutine for each index, and waits for all.
func parallel(n int64, body func(i int64)) {
	var group sync.WaitGroup
	group.Add(int(n))
	for i := int64(0); i < n; i++ {
		go func(i int64) { body(i); group.Done() }(i)
	}
	group.Wait()
}

// One task at a time is started and joined.
func spawnJoin(n int64) (sum, ops int64) {
	result := make(chan int64, 1)
	for i := int64(0); i < n; i++ {
		go func(i int64) { result <- i }(i)
		sum += <-result
	}
	return sum, n
}

// n tasks each add to one counter.
func smallTasks(n int64) (sum, ops int64) {
	var total atomic.Int64
	parallel(n, func(i int64) { total.Add(i) })
	return total.Load(), n
}

// Fork and join with no cut-off. An operation is a fork.
func fib(n int64) (sum, forks int64) {
	if n < 2 {
		return n, 0
	}
	var left, leftForks int64
	var done sync.WaitGroup
	done.Add(1)
	go func() { left, leftForks = fib(n - 1); done.Done() }()
	right, rightForks := fib(n - 2)
	done.Wait()
	return left + right, leftForks + rightForks + 1
}

// A token goes n times round a circle of tasks, and each adds 1. An operation is a hop.
func circle(tasks, n int64) (sum, ops int64) {
	links := make([]chan int64, tasks)
	for i := range links {
		links[i] = make(chan int64, 1)
	}
	links[0] <- 0
	parallel(tasks, func(i int64) {
		in, out := links[i], links[(i+1)%tasks]
		for lap := int64(0); lap < n; lap++ {
			out <- <-in + 1
		}
	})
	return <-links[0], tasks * n
}

func ring(n int64) (sum, ops int64)     { return circle(1000, n) }
func pingPong(n int64) (sum, ops int64) { return circle(2, n) }

// Four producers each send 0 to n-1 through 64 slots of their own. One consumer selects
// among them, and weighs each value by its channel's number, from 1.
func fanIn(n int64) (sum, ops int64) {
	var from [4]chan int64
	for i := range from {
		from[i] = make(chan int64, 64)
	}
	go parallel(4, func(i int64) {
		for k := int64(0); k < n; k++ {
			from[i] <- k
		}
	})
	for ; ops < 4*n; ops++ {
		select {
		case x := <-from[0]:
			sum += x
		case x := <-from[1]:
			sum += 2 * x
		case x := <-from[2]:
			sum += 3 * x
		case x := <-from[3]:
			sum += 4 * x
		}
	}
	return sum, ops
}

// n tasks wait at a gate, which the last to arrive opens.
func blocked(n int64) (sum, ops int64) {
	var arrived, total atomic.Int64
	gate := make(chan struct{})
	parallel(n, func(i int64) {
		if arrived.Add(1) == n {
			close(gate)
		}
		<-gate
		total.Add(i)
	})
	return total.Load(), n
}

// Eight tasks each add 1 to a counter n times, under one mutex.
func mutex(n int64) (sum, ops int64) {
	var lock sync.Mutex
	parallel(8, func(int64) {
		for k := int64(0); k < n; k++ {
			lock.Lock()
			sum++
			lock.Unlock()
		}
	})
	return sum, 8 * n
}

// Four producers each send 0 to n-1 through 256 shared slots, and four consumers each take n.
func channel(n int64) (sum, ops int64) {
	var total atomic.Int64
	work := make(chan int64, 256)
	parallel(8, func(i int64) {
		var mine int64
		for k := int64(0); k < n; k++ {
			if i < 4 {
				work <- k
			} else {
				mine += <-work
			}
		}
		total.Add(mine)
	})
	return total.Load(), 4 * n
}

// A parent cannot measure this: on Linux a child's rusage starts from the parent's own size.
func peakBytes() int64 {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		log.Fatal(err)
	}
	kilobytes, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	return int64(kilobytes) * 1024
}

func main() {
	if len(os.Args) != 3 || workloads[os.Args[1]] == nil {
		log.Fatal("usage: peers WORKLOAD N")
	}
	n, err := strconv.ParseInt(os.Args[2], 10, 64)
	if err != nil || n < 2 {
		log.Fatal("N must be an integer of at least 2")
	}
	start := time.Now()
	sum, ops := workloads[os.Args[1]](n)
	nanoseconds := float64(time.Since(start).Nanoseconds())
	err = json.NewEncoder(os.Stdout).Encode(map[string]any{
		"workload": os.Args[1], "n": n, "ops": ops, "checksum": sum,
		"ns_per_op": nanoseconds / float64(ops), "peak_bytes": peakBytes(),
	})
	if err != nil {
		log.Fatal(err)
	}
}
