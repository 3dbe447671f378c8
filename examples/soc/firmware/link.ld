/* The harness loads the whole image, and zeroes the rest of the RAM. */
ENTRY(reset)

PHDRS
{
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
    note PT_NOTE;
}

SECTIONS
{
    . = 0;
    .text : { KEEP(*(.vectors)) *(.text .text.*) } :code
    .note.gnu.build-id : ALIGN(4) {
        __build_id_start = .;
        KEEP(*(.note.gnu.build-id))
        __build_id_end = .;
    } :code :note
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } :code
    .data : ALIGN(4) {
        *(.data .data.*)
        __global_pointer$ = . + 0x800;
        *(.sdata .sdata.*)
    } :data
    .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) } :data

    /* Each core has 8 KiB of stack at the top of the RAM, core 0 uppermost. */
    stacks_top = 256K;
    ASSERT(. <= stacks_top - 16K, "the program leaves no room for the stacks")
}
