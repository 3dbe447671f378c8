// The harness's command line.
#ifndef SOC_OPTIONS_H
#define SOC_OPTIONS_H

#include <cstdint>
#include <map>
#include <string>

struct Options {
    std::string program, wave, capture;
    uint32_t argument = 0;
    uint64_t max_ticks = 100000000;
    std::map<std::string, std::string> monitors; // from name to the path of its report
};

// Throws std::runtime_error, with the usage, if the command line makes no sense.
Options parse_options(int argc, char **argv);

#endif
