// One cycle of a core, as the ports of soc_cpu_monitor show it.
#ifndef SOC_MONITORS_CPU_H
#define SOC_MONITORS_CPU_H

#include "../monitor.h"

#define CPU_PORT(soc, name) ((soc).soc__DOT__cpu_monitor__DOT__##name)

struct CoreCycle {
    bool retires;
    uint32_t pc, instruction;
    bool requests, granted;
    unsigned irq_lines;

    CoreCycle(const Signals &soc, unsigned core)
        : retires(CPU_PORT(soc, retire_i) >> core & 1),
          pc(static_cast<uint32_t>(CPU_PORT(soc, retire_pc_i) >> 32 * core)),
          instruction(static_cast<uint32_t>(CPU_PORT(soc, retire_insn_i) >> 32 * core)),
          requests(CPU_PORT(soc, bus_request_i) >> core & 1),
          granted(CPU_PORT(soc, bus_grant_i) >> core & 1),
          irq_lines(CPU_PORT(soc, irq_o) >> 4 * core & 15)
    {
    }
};

#endif
