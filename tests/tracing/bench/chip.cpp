#include "chip.h"

#include <algorithm>

namespace
{

constexpr uint64_t TICK_PS = 10000, RESET_PS = 200 * TICK_PS;
constexpr uint32_t MRET = 0x30200073, NOP = 0x13;
const char *const MASTERS[] = {"cpu0", "cpu1", "dma", "display"};

std::string field(const std::string &key, uint64_t value)
{
    return ", \"" + key + "\": " + std::to_string(value);
}

} // namespace

Chip::Chip(unsigned seed, std::ostream &truth_out)
    : random(seed), truth(truth_out), sys_at(TICK_PS / 2), bus_at(pick(1, TICK_PS)),
      pixel_at(pick(1, TICK_PS)), bus_half_ps(TICK_PS / 2), pixel_half_ps(pick(5000, 60000))
{
    context.randSeed(static_cast<int>(seed));
    model.clk_sys_i = 1;
    while (now_ps < RESET_PS)
        step();
    model.rst_ni = 1;
    origin_ps = RESET_PS;
    run(100);
}

uint64_t Chip::pick(uint64_t least, uint64_t most)
{
    return least + random() % (most - least + 1);
}

bool Chip::chance(double probability)
{
    return probability > 0 && std::generate_canonical<double, 32>(random) < probability;
}

void Chip::note(const std::string &component, const std::string &kind, const std::string &more)
{
    truth << "{\"component\": \"" << component << "\", \"kind\": \"" << kind << '"'
          << field("time_ps", sampled_ps - origin_ps) << more << "}\n";
}

void Chip::drive_cores()
{
    static const char *const software[] = {"mark", "begin", "end"};
    model.local_write_i = model.local_addr_i = model.retire_intr_i = 0;
    model.local_wdata_i = model.retire_pc_i = model.retire_insn_i = 0;
    model.retire_i = 3;
    for (unsigned core = 0; core < 2; core++) {
        if (chance(activity)) {
            const uint64_t word = pick(0, 2), value = word == 0 ? pick(0, UINT32_MAX) : pick(0, 2);
            model.local_write_i |= 1 << core;
            model.local_addr_i |= (0x80 + 4 * word) << 8 * core;
            model.local_wdata_i |= value << 32 * core;
            note(MASTERS[core], software[word], field("value", value));
        }
        if (chance(activity)) {
            const uint64_t number = pick(0, 31);
            model.retire_intr_i |= 1 << core;
            model.retire_pc_i |= (0x100 + 4 * number) << 32 * core;
            note(MASTERS[core], "interrupt", field("interrupt", number));
        }
        uint64_t instruction = instructions >> 32 * core & UINT32_MAX;
        if (instruction == 0)
            instruction = chance(activity) ? MRET : NOP;
        if (instruction == MRET)
            note(MASTERS[core], "return");
        model.retire_insn_i |= instruction << 32 * core;
    }
    instructions = 0;
}

// Any line may change in any cycle: the unit does not rely on an arbiter's manners.
void Chip::drive_arbiter()
{
    const unsigned was_granted = model.grant_i, was_waiting = model.request_i & ~was_granted;
    for (unsigned master = 0; master < 4; master++) {
        model.request_i ^= chance(activity) << master;
        model.grant_i ^= chance(activity) << master;
    }
    const unsigned granted = model.grant_i, waiting = model.request_i & ~granted;
    const std::pair<const char *, unsigned> changes[] = {
        {"release", was_granted & ~granted},
        {"withdraw", was_waiting & ~waiting & ~granted},
        {"request", waiting & ~was_waiting},
        {"grant", granted & ~was_granted},
    };
    for (const auto &[kind, masters] : changes)
        for (unsigned master = 0; master < 4; master++)
            if (masters >> master & 1)
                note("bus", kind, std::string(", \"master\": \"") + MASTERS[master] + '"');
}

void Chip::drive_dma()
{
    model.dma_done_i = chance(activity);
    model.dma_start_i = chance(activity);
    if (model.dma_done_i)
        note("dma", "done");
    if (model.dma_start_i) {
        model.dma_address_i = static_cast<uint32_t>(random());
        model.dma_bytes_i = static_cast<uint32_t>(pick(0, 20000));
        const std::string length =
            model.dma_bytes_i < 16383 ? field("length", model.dma_bytes_i) : "";
        note("dma", "transfer", field("address", model.dma_address_i) + length);
    }
}

void Chip::drive_display()
{
    const bool starved = model.underrun_i;
    model.frame_i = chance(activity);
    model.underrun_i ^= chance(activity);
    if (model.frame_i)
        note("display", "frame");
    if (model.underrun_i && !starved)
        note("display", "underrun");
}

// Inputs change at falling edges. The bus clock takes another period now and then.
void Chip::step()
{
    now_ps = std::min({sys_at, bus_at, pixel_at});
    if (now_ps == sys_at) {
        model.clk_sys_i ^= 1;
        sys_at += TICK_PS / 2;
    }
    if (now_ps == bus_at) {
        model.clk_bus_i ^= 1;
        if (chance(0.001))
            bus_half_ps = pick(TICK_PS / 2, 4 * TICK_PS);
        sampled_ps = bus_at += bus_half_ps;
        bus_edges += model.clk_bus_i;
        if (!model.clk_bus_i) {
            drive_cores();
            drive_arbiter();
            drive_dma();
        }
    }
    if (now_ps == pixel_at) {
        sampled_ps = pixel_at += pixel_half_ps;
        model.clk_pixel_i ^= pixel_clock_runs;
        if (!model.clk_pixel_i && pixel_clock_runs)
            drive_display();
    }
    context.time(now_ps);
    model.eval();
}

void Chip::run(uint64_t ticks)
{
    for (const uint64_t end_ps = now_ps + ticks * TICK_PS; now_ps < end_ps;)
        step();
}

void Chip::bus_cycle()
{
    for (const uint64_t edges = bus_edges; bus_edges == edges;)
        step();
}

void Chip::retire(unsigned core, uint32_t instruction, const std::string &kind)
{
    bus_cycle();
    instructions = uint64_t{instruction} << 32 * core;
    bus_cycle();
    sampled_ps = now_ps;
    note("program", kind);
}

uint32_t Chip::access(uint32_t address, bool write, uint32_t value)
{
    const double usual_activity = activity;
    if (write && crowds_commands)
        activity = 0.4;
    for (uint64_t cycles = write ? pick(0, 5) : 0; cycles > 0; cycles--)
        bus_cycle();
    model.wb_stb_i = 1;
    model.wb_we_i = write;
    model.wb_adr_i = static_cast<uint16_t>(address);
    model.wb_dat_i = value;
    do
        bus_cycle();
    while (!model.wb_ack_o);
    model.wb_stb_i = 0;
    bus_cycle();
    activity = usual_activity;
    if (stalls && chance(write ? 0.2 : 0.001))
        run(pick(30000, 50000));
    return model.wb_dat_o;
}
