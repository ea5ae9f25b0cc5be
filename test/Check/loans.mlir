// RUN: dfops-opt %s --dfops-check-single-consumer --verify-diagnostics

!temp = !dfops.temp<i64>

func.func @destroyed_before_the_join() {
  // expected-note @below {{temporary created here}}
  %sum = dfops.temporary_variable "sum" : !temp
  %started = func.call @start(%sum) : (!temp) -> !dfops.task
  // expected-note @below {{join this task first}}
  %task = func.call @hand_back(%started) : (!dfops.task) -> !dfops.task
  // expected-error @below {{consumes a temporary that a task may still use}}
  %final = dfops.destroy_temporary_variable %sum : !temp
  dfops.join %task : !dfops.task
  return
}

func.func @destroyed_after_the_join() {
  %sum = dfops.temporary_variable "sum" : !temp
  %started = func.call @start(%sum) : (!temp) -> !dfops.task
  %other = func.call @join_and_start_another(%started) : (!dfops.task) -> !dfops.task
  %final = dfops.destroy_temporary_variable %sum : !temp
  dfops.join %other : !dfops.task
  return
}

func.func @both_come_from_the_callee() {
  // expected-note @below {{temporary received here}}
  // expected-note @below {{join this task first}}
  %sum, %task = func.call @create_and_start() : () -> (!temp, !dfops.task)
  // expected-error @below {{consumes a temporary that a task may still use}}
  %final = dfops.destroy_temporary_variable %sum : !temp
  dfops.join %task : !dfops.task
  return
}

func.func private @start(%sum: !temp) -> !dfops.task {
  %task = dfops.spawn {
    %seen = dfops.read %sum : !temp
  }
  return %task : !dfops.task
}

func.func private @hand_back(%task: !dfops.task) -> !dfops.task {
  return %task : !dfops.task
}

func.func private @join_and_start_another(%task: !dfops.task) -> !dfops.task {
  dfops.join %task : !dfops.task
  %other = dfops.spawn {
  }
  return %other : !dfops.task
}

func.func private @create_and_start() -> (!temp, !dfops.task) {
  %sum = dfops.temporary_variable "sum" : !temp
  %task = func.call @start(%sum) : (!temp) -> !dfops.task
  return %sum, %task : !temp, !dfops.task
}
