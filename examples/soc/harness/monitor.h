// Monitors take ground truth from the simulator. Each is a file in monitors/ that registers itself,
// and runs only when the command line has --monitor NAME=PATH.
#ifndef SOC_MONITOR_H
#define SOC_MONITOR_H

#include "Vsoc___024root.h"

#include <cstdint>
#include <map>
#include <memory>
#include <ostream>
#include <string>

// Holds each signal that a .vlt file marks public_flat_rd: soc.bus.grant is
// soc__DOT__bus__DOT__grant.
using Signals = Vsoc___024root;

// The edge functions run just before a rising edge out of reset, and see what it will sample.
class Monitor
{
  public:
    virtual ~Monitor() = default;
    virtual void bus_edge(const Signals &, uint64_t /* time_ps */)
    {
    }
    virtual void pixel_edge(const Signals &, uint64_t /* time_ps */)
    {
    }
    virtual void finish(const Signals &, std::ostream &report) = 0;
};

using MonitorMaker = std::unique_ptr<Monitor> (*)();

inline std::map<std::string, MonitorMaker> &monitor_makers()
{
    static std::map<std::string, MonitorMaker> makers;
    return makers;
}

// Use as: static const bool registered = register_monitor<MyMonitor>("mine");
template <class Kind> bool register_monitor(const char *name)
{
    monitor_makers()[name] = []() -> std::unique_ptr<Monitor> { return std::make_unique<Kind>(); };
    return true;
}

#endif
