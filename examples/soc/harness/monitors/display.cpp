// What the display showed and how fast the bus ran, as one JSON object.
#include "../monitor.h"

namespace
{

class DisplayMonitor : public Monitor
{
  public:
    void bus_edge(const Signals &, uint64_t) override
    {
        bus_cycles++;
    }

    void finish(const Signals &soc, std::ostream &report) override
    {
        report << "{\"ticks\": " << soc.soc__DOT__ticks << ", \"bus_cycles\": " << bus_cycles
               << ", \"frames\": " << soc.frames_o << ", \"underruns\": " << soc.underruns_o
               << "}\n";
    }

  private:
    uint64_t bus_cycles = 0;
};

const bool registered = register_monitor<DisplayMonitor>("display");

} // namespace
