/* The generator's stand-in for libgomp, with a check of each load and store outside critical sections. It ends the
   run at the first byte that two threads touch between barriers, if one of them writes it. */

#include <stdbool.h>
#include <stddef.h>

static void watch(char *address, size_t size, bool writes);
#define WATCH watch
#include "../generator/src/check/interleave.c"

#include <malloc.h>
#include <stdio.h>

enum { CELLS = 1 << 20 };
static struct cell { char *address; long phase; unsigned char users, writers; } cells[CELLS];

/* The record of ADDRESS in this phase. A cell of an earlier phase is free. */
static struct cell *cell_of(char *address) {
  size_t at = (uintptr_t)address * 0x9e3779b97f4a7c15u >> 44;
  while (cells[at].phase == phase && cells[at].address != address) at = (at + 1) % CELLS;
  if (cells[at].phase != phase) cells[at] = (struct cell){address, phase};
  return &cells[at];
}

static void watch(char *address, size_t size, bool writes) {
  for (size_t k = 0; k < size && !locks; k++) {
    struct cell *cell = cell_of(address + k);
    if ((writes ? cell->users : cell->writers) & ~(1 << self)) {
      fprintf(stderr, "race in phase %ld\n", phase);
      abort(); /* gfortran's backtrace names the line. */
    }
    cell->users |= 1 << self;
    cell->writers |= writes << self;
  }
}

/* Another thread may be given this memory next. */
void __libc_free(void *);
void free(void *block) {
  for (size_t k = 0; team > 1 && k < malloc_usable_size(block); k++) {
    struct cell *cell = cell_of((char *)block + k);
    cell->users = cell->writers = 0;
  }
  __libc_free(block);
}
