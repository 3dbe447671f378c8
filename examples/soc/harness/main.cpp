// Runs a program on the example system until it exits, and exits with the same code.
#include "Vsoc.h"
#include "image.h"
#include "monitor.h"
#include "options.h"
#include "uart.h"

#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <verilated_fst_c.h>

namespace
{

// 100 MHz, and 33.26 MHz on odd picoseconds, so that no edges of the two ever coincide.
constexpr uint64_t SYS_HALF_PS = 5000, PIXEL_HALF_PS = 15034, PIXEL_FIRST_PS = 1237;
// The first edge out of reset, where the timer reads 0, is at 200 ns.
constexpr uint64_t RESET_END_PS = 195000;

std::ofstream create(const std::string &path)
{
    std::ofstream file(path, std::ios::binary);
    if (!file)
        throw std::runtime_error(path + ": " + std::strerror(errno));
    file.exceptions(std::ios::badbit | std::ios::failbit);
    return file;
}

class Simulation
{
  public:
    explicit Simulation(const Options &options) : max_ps(options.max_ticks * 2 * SYS_HALF_PS)
    {
        load(options.program);
        soc.argument_i = options.argument;
        if (!options.capture.empty())
            capture = create(options.capture);
        if (!options.wave.empty())
            open_wave(options.wave);
        for (const auto &[name, path] : options.monitors) {
            if (!monitor_makers().count(name))
                throw std::runtime_error("there is no monitor named '" + name + "'");
            monitors.push_back({monitor_makers()[name](), create(path)});
        }
    }

    int run()
    {
        soc.clk_sys_i = 1;
        settle();
        uint64_t sys_at = SYS_HALF_PS, pixel_at = PIXEL_FIRST_PS;
        while (!(soc.exited_o && uart.idle()) && now_ps < max_ps) {
            now_ps = std::min(sys_at, pixel_at);
            if (now_ps == sys_at) {
                toggle_sys_clock();
                sys_at += SYS_HALF_PS;
            } else {
                toggle_pixel_clock();
                pixel_at += PIXEL_HALF_PS;
            }
            settle();
        }
        finish();
        if (!soc.exited_o)
            throw std::runtime_error("the program was still running at --max-ticks");
        return soc.exit_code_o;
    }

  private:
    struct Running {
        std::unique_ptr<Monitor> monitor;
        std::ofstream report;
    };

    void load(const std::string &program)
    {
        auto &ram = soc.rootp->soc__DOT__ram__DOT__words;
        const std::vector<uint32_t> image = load_image(program, sizeof ram / sizeof ram[0]);
        std::copy(image.begin(), image.end(), &ram[0]);
    }

    void open_wave(const std::string &path)
    {
        create(path); // the waveform's writer does not say why it cannot open a file
        context.traceEverOn(true);
        soc.trace(&wave, 99);
        wave.open(path.c_str());
    }

    void settle()
    {
        soc.eval();
        if (wave.isOpen())
            wave.dump(now_ps);
    }

    void toggle_sys_clock()
    {
        if (!soc.clk_sys_i && soc.rst_ni) {
            uart.sample(soc.uart_tx_o, capture);
            if (soc.bus_edge_next_o)
                before_bus_edge();
        }
        soc.clk_sys_i = !soc.clk_sys_i;
        soc.rst_ni = now_ps >= RESET_END_PS;
    }

    void before_bus_edge()
    {
        if (soc.console_valid_o)
            std::cout.put(static_cast<char>(soc.console_byte_o));
        for (Running &running : monitors)
            running.monitor->bus_edge(*soc.rootp, now_ps);
    }

    void toggle_pixel_clock()
    {
        if (!soc.clk_pixel_i && soc.rst_ni)
            for (Running &running : monitors)
                running.monitor->pixel_edge(*soc.rootp, now_ps);
        soc.clk_pixel_i = !soc.clk_pixel_i;
    }

    void finish()
    {
        soc.final();
        wave.close();
        if (capture.is_open())
            capture.close();
        for (Running &running : monitors) {
            running.monitor->finish(*soc.rootp, running.report);
            running.report.close();
        }
    }

    VerilatedContext context;
    Vsoc soc{&context, ""};
    VerilatedFstC wave;
    UartReceiver uart;
    std::ofstream capture;
    std::vector<Running> monitors;
    uint64_t now_ps = 0;
    const uint64_t max_ps;
};

} // namespace

int main(int argc, char **argv)
{
    try {
        return Simulation(parse_options(argc, argv)).run();
    } catch (const std::exception &error) {
        std::cerr << "soc_sim: " << error.what() << "\n";
        return 2;
    }
}
