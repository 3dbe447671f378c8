/* Both cores start here. Interrupt N jumps straight to irq_N, which a program may define. */
    .altmacro
    .macro vector cause
    .weak irq_\cause
    .set irq_\cause, trap
    j irq_\cause
    .endm

    .section .vectors, "ax"
    .option push
    .option norvc
    .option norelax
    .type vectors, @function
vectors:
    j trap
    .set cause, 1
    .rept 31
    vector %cause
    .set cause, cause + 1
    .endr
    .size vectors, . - vectors

    .global reset
    .type reset, @function
reset: /* Ibex starts at 0x80 */
    la gp, __global_pointer$
    .option pop
    la sp, stacks_top
    csrr a0, mhartid
    slli a1, a0, 13
    sub sp, sp, a1
    j soc_start
    .size reset, . - reset

trap:
    j soc_trap
