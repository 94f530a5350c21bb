/* A very small Score-P: each thread times its regions, and one report holds them all. */
#ifndef MEASURE_H
#define MEASURE_H

enum { THREADS = 4 };

/* Makes the calling thread the location with this number. */
void measure_thread(int number);

/* Enters a region below the current one, and leaves it. */
void measure_enter(const char *region);
void measure_leave(void);

/* Writes NAME.cubex once all threads have ended. Returns 0 on success. */
int measure_write(const char *name);

#endif
