// Runs the trace's firmware, compiled for the host, against its hardware.
//
// usage: trace_bench SEED CAPTURE TRUTH [OPTION...]
//
//   wrap      full buffers wrap                 by-time   trigger at preset times, not at tags
//   drain     drain while tracing               stall     long interrupts hit the firmware
//   twice     make a second run                 skip      record no marks and no waits
//   freeze    stop the pixel clock for a while  forget    never drain the first run
//   flood     overflow every buffer             brief     make many runs of a few ticks
#include "chip.h"

extern "C" {
#include "bm_mmio.h"
#include "bm_trace.h"
}

#include <fstream>
#include <iostream>
#include <set>

namespace
{

constexpr uint32_t START = 0x02013, STOP = 0x03013; // slti and sltiu, with x0 and x0
constexpr uint16_t START_TAG = 1234, STOP_TAG = 7;
constexpr unsigned UNITS = 5;
const char *const NAMES[UNITS] = {"cpu0", "cpu1", "bus", "dma", "display"};
const char *const MASTERS[] = {"cpu0", "cpu1", "dma", "display"};

Chip *chip; // for the firmware's two functions, which have no context

void write_frame(void *file, const uint8_t *frame, size_t size)
{
    static_cast<std::ofstream *>(file)->write(reinterpret_cast<const char *>(frame),
                                              static_cast<std::streamsize>(size));
}

class Firmware
{
  public:
    Firmware(const char *path, std::set<std::string> chosen, std::ostream &truth_out)
        : options(std::move(chosen)), capture(path, std::ios::binary), truth(truth_out)
    {
        description.tick_hz = 100000000;
        description.bus = "bus";
        writer.write = write_frame;
        writer.context = &capture;
        writer.description = &description;
        writer.buffer = buffer;
        writer.buffer_size = sizeof buffer;
        for (unsigned i = 0; i < UNITS; i++) {
            units[i].name = NAMES[i];
            units[i].base = 64 * (i + 1);
            units[i].wrap = has("wrap");
            units[i].skip = has("skip") ? BM_TRACE_MARKS | BM_TRACE_WAITS : 0;
            units[i].arbiter = i == 2 ? nullptr : &units[2];
            units[i].master = i < 2 ? i : i - 1;
        }
        units[2].masters = MASTERS;
        trace.units = units;
        trace.unit_count = UNITS;
        trace.writer = &writer;
    }

    int run()
    {
        for (unsigned i = 0; has("brief") && i < 200; i++)
            trace_briefly();
        if (has("forget"))
            trace_once(false);
        trace_once(true);
        if (has("twice"))
            trace_once(true);
        return status;
    }

  private:
    bool has(const std::string &option) const
    {
        return options.count(option) > 0;
    }

    void check(bm_trace_status result)
    {
        status = std::max(status, result);
    }

    // Floods, trickles, and silences of up to three laps of the timestamps.
    void play_phase()
    {
        const std::pair<double, uint64_t> phases[] = {{1, 60},         {0.3, 4000}, {0.01, 2000},
                                                      {0.0001, 60000}, {0, 30000},  {0, 100000}};
        const auto [activity, most_ticks] = phases[chip->pick(0, std::size(phases) - 1)];
        chip->activity = activity;
        chip->run(chip->pick(1, most_ticks));
    }

    void arm()
    {
        const bool by_time = has("by-time");
        const uint64_t start = by_time ? bm_trace_now(&trace) + chip->pick(20000, 21000) : 0;
        const bm_trace_trigger first = {!by_time, by_time, START_TAG, start};
        const bm_trace_trigger last = {!by_time, by_time, STOP_TAG, start + chip->pick(1, 200000)};
        check(bm_trace_arm(&trace, &first, &last));
        if (by_time)
            truth << "{\"component\": \"program\", \"kind\": \"presets\", \"start\": " << first.tick
                  << ", \"stop\": " << last.tick << "}\n";
    }

    void trace_once(bool drained)
    {
        chip->activity = 0.2;
        arm();
        chip->retire(0, STOP | STOP_TAG << 20, "early stop");
        chip->retire(1, START | STOP_TAG << 20, "other tag");
        chip->run(20);
        chip->retire(chip->pick(0, 1) == 1, START | START_TAG << 20, "start");
        chip->run(has("flood") ? 30000 : 10);
        for (unsigned phase = 0; phase < 10; phase++) {
            chip->pixel_clock_runs = !(has("freeze") && phase == 5);
            chip->run(chip->pixel_clock_runs ? 0 : 50000);
            chip->pixel_clock_runs = true;
            play_phase();
            if (drained && has("drain") && chip->pick(0, 1))
                drain();
        }
        chip->activity = chip->pick(0, 1) ? 0.5 : 0;
        chip->retire(chip->pick(0, 1) == 1, STOP | STOP_TAG << 20, "stop");
        chip->retire(0, START | START_TAG << 20, "late start");
        while (!bm_trace_over(&trace))
            play_phase();
        chip->activity = 0;
        if (drained)
            drain();
    }

    // With events in every cycle, some fall on the very edge of a trigger.
    void trace_briefly()
    {
        chip->activity = 0;
        arm();
        chip->activity = 1;
        chip->retire(0, START | START_TAG << 20, "start");
        chip->run(chip->pick(0, 10));
        chip->retire(1, STOP | STOP_TAG << 20, "stop");
        chip->run(30);
        chip->activity = 0;
        check(bm_trace_drain(&trace, bm_stamp{}));
    }

    void drain()
    {
        chip->stalls = has("stall");
        chip->activity = std::min(chip->activity, has("stall") ? 0.0005 : 0.05);
        chip->crowds_commands = true;
        check(bm_trace_drain(&trace, bm_stamp{}));
        chip->crowds_commands = false;
        chip->stalls = false;
    }

    const std::set<std::string> options;
    std::ofstream capture;
    std::ostream &truth;
    uint8_t buffer[BM_WIRE_OVERHEAD + 128] = {};
    bm_description description{};
    bm_writer writer{};
    bm_trace_unit units[UNITS] = {};
    bm_trace trace{};
    bm_trace_status status = BM_TRACE_OK;
};

} // namespace

uint32_t bm_mmio_read(uintptr_t address)
{
    return chip->access(static_cast<uint32_t>(address), false, 0);
}

void bm_mmio_write(uintptr_t address, uint32_t value)
{
    chip->access(static_cast<uint32_t>(address), true, value);
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        std::cerr << "usage: trace_bench SEED CAPTURE TRUTH [OPTION...]\n";
        return 64;
    }
    std::ofstream truth(argv[3]);
    Chip hardware(static_cast<unsigned>(std::strtoul(argv[1], nullptr, 10)), truth);
    chip = &hardware;
    const int status = Firmware(argv[2], {argv + 4, argv + argc}, truth).run();
    chip = nullptr;
    return status;
}
