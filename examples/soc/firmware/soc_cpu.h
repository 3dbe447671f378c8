/* Watches both cores while a program runs: counts their events, samples their cycles, and times
 * their interrupts and critical sections. As a stand-in for real-time work, each core also gets a
 * slow periodic interrupt, and a fast one that may nest in it. */
#ifndef SOC_CPU_H
#define SOC_CPU_H

/* Each core calls this once. It turns interrupts on. */
void soc_cpu_start(void);
/* On core 0, now and then: sends samples. */
void soc_cpu_poll(void);
/* On core 0, last: stops the counters and the periodic interrupts, and sends every figure. */
void soc_cpu_finish(void);

/* A critical section, in which an RTOS would not switch threads. Sections nest, and interrupts are
 * still served. */
void soc_dispatch_disable(void);
void soc_dispatch_enable(void);

#endif
