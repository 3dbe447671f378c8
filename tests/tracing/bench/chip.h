// The example system's trace hardware on three unrelated clocks, with random traffic in place of
// the rest of the system. It writes down every event that it makes.
#ifndef TRACE_BENCH_CHIP_H
#define TRACE_BENCH_CHIP_H

#include "Vsoc_trace.h"

#include <cstdint>
#include <memory>
#include <ostream>
#include <random>
#include <string>

class Chip
{
  public:
    // Each line of `truth` is a JSON object. Tick 0 begins at 0 ps.
    Chip(unsigned seed, std::ostream &truth);

    uint32_t access(uint32_t address, bool write, uint32_t value);
    void run(uint64_t ticks);
    void retire(unsigned core, uint32_t instruction, const std::string &kind);
    uint64_t pick(uint64_t least, uint64_t most);

    double activity = 0;          // the chance of each kind of event in a cycle
    bool stalls = false;          // long interrupts follow some accesses, most of all commands
    bool crowds_commands = false; // with events, to find races
    bool pixel_clock_runs = true;

  private:
    bool chance(double probability);
    void step();
    void bus_cycle();
    void drive_cores();
    void drive_arbiter();
    void drive_dma();
    void drive_display();
    void note(const std::string &component, const std::string &kind, const std::string &more = "");

    VerilatedContext context;
    const std::unique_ptr<Vsoc_trace> owned_model = std::make_unique<Vsoc_trace>(&context);
    Vsoc_trace &model = *owned_model;
    std::mt19937_64 random;
    std::ostream &truth;
    uint64_t now_ps = 0, origin_ps = 0;
    uint64_t sys_at, bus_at, pixel_at; // their next edges
    uint64_t bus_half_ps, pixel_half_ps;
    uint64_t bus_edges = 0;
    uint64_t sampled_ps = 0;   // the edge that will sample what is being driven
    uint64_t instructions = 0; // to retire in the next cycle; core 0 is in the low half
};

#endif
