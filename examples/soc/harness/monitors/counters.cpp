// The truth about each core, from the first start of the shared counters to their last stop, as
// JSON: its events in all and in its own slices, and the cycles and bus waits of each PC. It learns
// of slices from the bus's writes to CONTROL, and counts everything for itself.
#include "cpu.h"

#include <array>
#include <vector>

namespace
{

enum Event { CYCLES, INSTRUCTIONS, LOADS, STORES, BUS_WAIT, BUS_OWNED, DMA_BUSY, EVENTS };
const char *const EVENT_NAMES[EVENTS] = {"cycles",   "instructions", "loads",   "stores",
                                         "bus-wait", "bus-owned",    "dma-busy"};
using Counts = std::array<uint64_t, EVENTS>;

// The full-size opcode, and the two compressed forms.
bool is_access(uint32_t instruction, uint32_t opcode, uint32_t compressed)
{
    const uint32_t form = instruction & 0xe003;
    return (instruction & 0x7f) == opcode || form == compressed || form == (compressed | 2);
}

Counts events_of(const CoreCycle &core, bool dma_busy)
{
    Counts events{};
    events[CYCLES] = 1;
    events[INSTRUCTIONS] = core.retires;
    events[LOADS] = core.retires && is_access(core.instruction, 0x03, 0x4000);
    events[STORES] = core.retires && is_access(core.instruction, 0x23, 0xc000);
    events[BUS_WAIT] = core.requests && !core.granted;
    events[BUS_OWNED] = core.granted;
    events[DMA_BUSY] = dma_busy;
    return events;
}

void add(Counts &sum, const Counts &more)
{
    for (unsigned event = 0; event < EVENTS; event++)
        sum[event] += more[event];
}

void print(std::ostream &out, const Counts &counts)
{
    for (unsigned event = 0; event < EVENTS; event++)
        out << (event ? ", \"" : "{\"") << EVENT_NAMES[event] << "\": " << counts[event];
    out << "}";
}

// Charges each cycle to the next instruction that retires.
class PcProfile
{
  public:
    void add(const CoreCycle &core, bool measured)
    {
        owed.cycles += measured;
        owed.waits += measured && core.requests && !core.granted;
        if (!core.retires)
            return;
        Charge &charge = charges.at(core.pc / 2);
        charge.cycles += owed.cycles;
        charge.waits += owed.waits;
        owed = {};
    }

    void print(std::ostream &out) const
    {
        const char *separator = "";
        out << "[";
        for (size_t i = 0; i < charges.size(); i++) {
            if (charges[i].cycles == 0)
                continue;
            out << separator << "{\"pc\": " << 2 * i << ", \"cycles\": " << charges[i].cycles
                << ", \"bus-wait\": " << charges[i].waits << "}";
            separator = ",\n";
        }
        out << "]";
    }

  private:
    struct Charge {
        uint64_t cycles = 0, waits = 0;
    };
    static constexpr size_t RAM_BYTES = 256 * 1024;

    Charge owed;
    std::vector<Charge> charges = std::vector<Charge>(RAM_BYTES / 2);
};

class CountersMonitor : public Monitor
{
  public:
    void bus_edge(const Signals &soc, uint64_t) override
    {
        for (unsigned index = 0; index < 2; index++) {
            const CoreCycle core(soc, index);
            Thread &thread = threads[index];
            thread.profile.add(core, measuring);
            if (!measuring)
                continue;
            const Counts events = events_of(core, CPU_PORT(soc, dma_busy_i));
            add(thread.so_far, events);
            if (running && owner == index)
                add(thread.own, events);
        }
        cycles++;

        const bool writes = CPU_PORT(soc, wb_stb_i) && CPU_PORT(soc, wb_we_i);
        if (writes && !wrote)
            on_write(CPU_PORT(soc, wb_adr_i), CPU_PORT(soc, wb_dat_i));
        wrote = writes;
    }

    void finish(const Signals &, std::ostream &report) override
    {
        report << "{\"cycles\": " << cycles << ", \"threads\": [";
        for (const Thread &thread : threads) {
            report << (&thread == threads ? "" : ",\n") << "{\"slices\": " << thread.slices;
            print(report << ",\n\"own\": ", thread.own);
            print(report << ",\n\"whole\": ", thread.whole);
            thread.profile.print(report << ",\n\"pcs\": ");
            report << "}";
        }
        report << "]}\n";
    }

  private:
    static constexpr uint32_t CONTROL = 0x04, FIRST_ROUTE = 0x80;

    struct Thread {
        Counts own{}, so_far{}, whole{};
        uint64_t slices = 0;
        PcProfile profile;
    };

    void on_write(uint32_t address, uint32_t data)
    {
        if (address == FIRST_ROUTE && data == 0) // a stop, unlike a swap, quiets the debug bus
            measuring = false;
        if (address != CONTROL)
            return;
        running = data & 1;
        owner = data >> 1 & 1;
        measuring |= running;
        threads[owner].slices += running;
        for (Thread &thread : threads)
            thread.whole = thread.so_far;
    }

    Thread threads[2];
    uint64_t cycles = 0;
    bool measuring = false, running = false, wrote = false;
    unsigned owner = 0;
};

const bool registered = register_monitor<CountersMonitor>("counters");

} // namespace
