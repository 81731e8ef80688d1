/* A stand-in for libgomp that makes races show. It runs a team of threads one at a time, in a seeded random
   order, and switches between them at random loads and stores, which -fsanitize=thread reports to it. Every
   order is one that real threads could take, so a difference in the output is a true fault. */

#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { TEAM = 6, LOOPS = 1024, POISON = 0x55, POISONED_BYTES = 8192, LONGEST_TURN = 50000 };
enum state { DONE, READY, AT_BARRIER };
struct loop { long number, next, end, step, chunk; };

static sem_t turn[TEAM];
static enum state states[TEAM];
static void (*work)(void *), *work_data;
static struct loop loops[LOOPS];
static long loops_entered[TEAM], switches, turn_left;
static long phase; /* Counts the forks and barriers, which order what all threads do. */
static int team = 1, locks;
static uint64_t seed = 1;
static __thread int self;

static long below(long limit) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return (seed >> 33) % limit;
}

static void await_turn(void) { while (sem_wait(&turn[self])); }

/* Let any thread that is ready go on, or the first if all are done. Turns grow, to bound their cost. */
static void pass_turn(void) {
  int ready[TEAM], count = 0, waiting = 0;
  for (int t = 0; t < team; t++) {
    if (states[t] == READY) ready[count++] = t;
    waiting += states[t] == AT_BARRIER;
  }
  if (waiting && !count) {
    phase++;
    for (int t = 0; t < team; t++)
      if (states[t] == AT_BARRIER) states[ready[count++] = t] = READY;
  }
  int next = count ? ready[below(count)] : 0;
  long longest = 8 + switches * switches / 256;
  switches++;
  turn_left = 1 + below(longest < LONGEST_TURN ? longest : LONGEST_TURN);
  if (next == self) return;
  sem_post(&turn[next]);
  await_turn();
}

static void yield(void) { if (team > 1 && !locks) pass_turn(); }

#ifndef WATCH
#define WATCH(address, size, writes)
#endif

static void access_memory(void *address, size_t size, bool writes) {
  if (team == 1) return;
  if (--turn_left < 0) yield();
  WATCH(address, size, writes);
}

/* Private copies live in the frames that the work is about to take. */
__attribute__((noinline)) static void poison_stack(void) {
  char bytes[POISONED_BYTES];
  memset(bytes, POISON, sizeof bytes);
  __asm__ volatile("" : : "r"(bytes) : "memory");
}

static void take_part(void) {
  poison_stack();
  work(work_data);
  states[self] = DONE;
  pass_turn();
}

static void *worker(void *number) {
  self = (intptr_t)number;
  await_turn();
  for (;;) take_part();
}

/* Only one thread runs at a time, so a switch is quickest with all on one core. */
__attribute__((constructor)) static void start_threads(void) {
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(sched_getcpu(), &core);
  sched_setaffinity(0, sizeof core, &core);
  for (intptr_t t = 0; t < TEAM; t++) {
    pthread_t thread;
    sem_init(&turn[t], 0, 0);
    if (t && pthread_create(&thread, NULL, worker, (void *)t)) abort();
  }
}

/* The driver flushes its output before each program, whose schedule then owes nothing to those before it. */
void __real__gfortran_st_flush(void *);
void __wrap__gfortran_st_flush(void *parameters) {
  seed = 1;
  switches = 0;
  __real__gfortran_st_flush(parameters);
}

void GOMP_parallel(void (*function)(void *), void *data, unsigned threads, unsigned flags) {
  if (team > 1) abort(); /* telaio promises that regions never nest. */
  team = threads && threads < TEAM ? threads : TEAM;
  phase++;
  work = function;
  work_data = data;
  for (int t = 0; t < team; t++) states[t] = READY, loops_entered[t] = loops_entered[0];
  pass_turn();
  take_part();
  team = 1;
}

void GOMP_barrier(void) {
  if (team == 1) return;
  states[self] = AT_BARRIER;
  pass_turn();
}

static void enter_loop(long start, long end, long step, long chunk) {
  long number = ++loops_entered[self];
  if (loops[number % LOOPS].number != number) loops[number % LOOPS] = (struct loop){number, start, end, step, chunk};
}

static bool next_chunk(long *start, long *end) {
  yield();
  struct loop *loop = &loops[loops_entered[self] % LOOPS];
  long left = loop->end - loop->next, stride = loop->step * loop->chunk;
  if (loop->step > 0 ? left <= 0 : left >= 0) return false;
  *start = loop->next;
  *end = loop->next += labs(stride) < labs(left) ? stride : left;
  return true;
}

#define SCHEDULE(kind)                                                                                     \
  bool GOMP_loop_##kind##_next(long *start, long *end) { return next_chunk(start, end); }                  \
  bool GOMP_loop_##kind##_start(long from, long to, long step, long chunk, long *start, long *end) {       \
    enter_loop(from, to, step, chunk);                                                                     \
    return next_chunk(start, end);                                                                         \
  }                                                                                                        \
  void GOMP_parallel_loop_##kind(void (*function)(void *), void *data, unsigned threads, long from,        \
                                 long to, long step, long chunk, unsigned flags) {                         \
    enter_loop(from, to, step, chunk);                                                                     \
    GOMP_parallel(function, data, threads, flags);                                                         \
  }
SCHEDULE(dynamic) SCHEDULE(nonmonotonic_dynamic) SCHEDULE(guided) SCHEDULE(nonmonotonic_guided)

void GOMP_loop_end(void) { GOMP_barrier(); }
void GOMP_loop_end_nowait(void) {}
bool GOMP_single_start(void) { return self == team - 1; }
void GOMP_atomic_start(void) { locks++; }
void GOMP_atomic_end(void) { locks--; }
void GOMP_critical_start(void) { locks++; }
void GOMP_critical_end(void) { locks--; }
void GOMP_critical_name_start(void **name) { locks++; }
void GOMP_critical_name_end(void **name) { locks--; }
int omp_get_num_threads(void) { return team; }
int omp_get_thread_num(void) { return self; }
int omp_get_num_threads_(void) { return team; }
int omp_get_thread_num_(void) { return self; }
int omp_get_max_threads_(void) { return TEAM; }
int omp_get_level_(void) { return team > 1; }

void __tsan_init(void) {}
void __tsan_func_entry(void *caller) {}
void __tsan_func_exit(void) {}
void __tsan_read_range(void *address, size_t size) { access_memory(address, size, false); }
void __tsan_write_range(void *address, size_t size) { access_memory(address, size, true); }
void __tsan_atomic_thread_fence(int order) { yield(); }

#define ACCESSES(bytes)                                                                                    \
  void __tsan_read##bytes(void *address) { access_memory(address, bytes, false); }                         \
  void __tsan_write##bytes(void *address) { access_memory(address, bytes, true); }
ACCESSES(1) ACCESSES(2) ACCESSES(4) ACCESSES(8) ACCESSES(16)

#define UPDATE(bits, name, result)                                                                         \
  int##bits##_t __tsan_atomic##bits##_##name(int##bits##_t *place, int##bits##_t value, int order) {       \
    int##bits##_t old = *place;                                                                            \
    *place = result;                                                                                       \
    return old;                                                                                            \
  }
#define SWAP(bits, name)                                                                                   \
  int __tsan_atomic##bits##_##name(int##bits##_t *place, int##bits##_t *old, int##bits##_t new, int a, int b) { \
    if (*place != *old) return *old = *place, false;                                                       \
    return *place = new, true;                                                                             \
  }
/* A thread that spins on an atomic load lets the others run. */
#define ATOMICS(bits)                                                                                      \
  int##bits##_t __tsan_atomic##bits##_load(int##bits##_t *place, int order) { return yield(), *place; }    \
  UPDATE(bits, store, value) UPDATE(bits, exchange, value) UPDATE(bits, fetch_add, old + value)            \
  UPDATE(bits, fetch_sub, old - value) UPDATE(bits, fetch_and, old & value)                                \
  UPDATE(bits, fetch_or, old | value) UPDATE(bits, fetch_xor, old ^ value)                                 \
  SWAP(bits, compare_exchange_strong) SWAP(bits, compare_exchange_weak)
ATOMICS(8) ATOMICS(16) ATOMICS(32) ATOMICS(64)
