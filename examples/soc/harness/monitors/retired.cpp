// A line for each instruction that retires, "retire CORE TIME_PS CYCLE PC INSTRUCTION", and for
// each interrupt of soc_cpu_monitor that is raised, "raise CORE TIME_PS CYCLE CAUSE 0". For short
// runs.
#include "cpu.h"

#include <sstream>

namespace
{

class RetiredMonitor : public Monitor
{
  public:
    void bus_edge(const Signals &soc, uint64_t time_ps) override
    {
        for (unsigned core = 0; core < 2; core++) {
            const CoreCycle now(soc, core);
            for (unsigned line = 0; line < 4; line++)
                if ((now.irq_lines & ~irq_lines[core]) >> line & 1)
                    note("raise", core, time_ps, FIRST_CAUSE + line, 0);
            irq_lines[core] = now.irq_lines;
            if (now.retires)
                note("retire", core, time_ps, now.pc, now.instruction);
        }
        cycle++;
    }

    void finish(const Signals &, std::ostream &report) override
    {
        report << lines.str();
    }

  private:
    static constexpr unsigned FIRST_CAUSE = 24;

    void note(const char *what, unsigned core, uint64_t time_ps, uint32_t first, uint32_t second)
    {
        lines << what << ' ' << core << ' ' << time_ps << ' ' << cycle << ' ' << first << ' '
              << second << '\n';
    }

    std::ostringstream lines;
    uint64_t cycle = 0;
    unsigned irq_lines[2] = {};
};

const bool registered = register_monitor<RetiredMonitor>("retired");

} // namespace
