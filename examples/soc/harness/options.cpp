#include "options.h"

#include <cstdlib>
#include <stdexcept>

namespace
{

const char *const USAGE = R"(
usage: soc_sim PROGRAM.elf [OPTION]...
  --wave FILE.fst       write a waveform of the bus and its masters
  --capture FILE.bmc    write the bytes that the UART sends
  --argument NUMBER     what soc_argument() gives the program
  --max-ticks NUMBER    fail if the program runs for longer (100000000, one second)
  --monitor NAME=FILE   run a monitor and write its report)";

[[noreturn]] void refuse(const std::string &why)
{
    throw std::runtime_error(why + USAGE);
}

uint64_t parse_number(const std::string &text, uint64_t most)
{
    char *end = nullptr;
    const uint64_t value = std::strtoull(text.c_str(), &end, 0);
    if (text.empty() || *end || value > most)
        refuse("'" + text + "' is not a number from 0 to " + std::to_string(most));
    return value;
}

void set_option(Options &options, const std::string &flag, const std::string &value)
{
    const size_t equals = value.find('=');
    if (flag == "--wave")
        options.wave = value;
    else if (flag == "--capture")
        options.capture = value;
    else if (flag == "--argument")
        options.argument = static_cast<uint32_t>(parse_number(value, UINT32_MAX));
    else if (flag == "--max-ticks")
        options.max_ticks = parse_number(value, UINT64_C(1) << 48);
    else if (flag == "--monitor" && equals != std::string::npos)
        options.monitors[value.substr(0, equals)] = value.substr(equals + 1);
    else
        refuse("cannot use '" + flag + " " + value + "'");
}

} // namespace

Options parse_options(int argc, char **argv)
{
    Options options;
    for (int i = 1; i < argc; i++) {
        const std::string word = argv[i];
        if (word[0] != '-' && options.program.empty())
            options.program = word;
        else if (word[0] == '-' && i + 1 < argc)
            set_option(options, word, argv[++i]);
        else
            refuse("cannot use '" + word + "'");
    }
    if (options.program.empty())
        refuse("no program to run");
    return options;
}
