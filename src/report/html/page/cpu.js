// The sections on a chip's CPUs: profiles, counters and timing.
import { el, figure, note, section } from "./dom.js";
import { countOf, formatCount, formatNanoseconds, formatShare, ratio } from "./format.js";
import { keyColumn, tableOf } from "./table.js";

const FULL_BAR_PIXELS = 160;

function threadName({ node, thread, measurement }) {
    return `Node ${node} thread ${thread}${measurement > 1 ? `, measurement ${measurement}` : ""}`;
}

// With no ELF file no function has a name, and the addresses say more.
function profileRows(profile) {
    if (profile.functions.some((entry) => entry.name !== null)) return profile.functions;
    const byAddress = ({ address, samples }) => ({ name: `0x${address.toString(16)}`, samples });
    return profile.sites.map(byAddress).sort((a, b) => b.samples - a.samples);
}

function profileColumns(profile) {
    const share = (entry) => ratio(entry.samples, profile.samples);
    const bar = (entry) =>
        el("span", { class: "bar", style: `width: ${FULL_BAR_PIXELS * share(entry)}px` });
    return [
        { title: "Function", words: true, value: (entry) => entry.name ?? "(no function)" },
        keyColumn("Samples", "samples"),
        {
            title: "Share",
            words: true,
            value: share,
            cell: (entry) => [bar(entry), " ", formatShare(share(entry))],
        },
        {
            title: "Hottest line",
            words: true,
            value: (entry) => entry.file && `${entry.file.split("/").at(-1)}:${entry.line}`,
        },
    ];
}

function addProfile(parent, thread, elf) {
    const { profile } = thread;
    const absent = profile.missed + profile.dropped + profile.lost;
    const definition =
        `Where the thread was each time it had counted ${formatCount(profile.period)} ${profile.event}: ` +
        countOf(profile.samples, "sample") +
        (absent > 0 ? `, and ${formatCount(absent)} more missed, dropped or lost.` : ".");
    const table = tableOf(profileColumns(profile), profileRows(profile));
    const hint = !elf && note("Give --elf to see functions in place of addresses.");
    figure(parent, `${threadName(thread)}: profile`, definition, table, hint);
}

function addCounters(parent, threads) {
    const rows = threads.flatMap((thread) => {
        const { events, running_cycles, enabled_cycles } = thread.counters;
        const running = ratio(running_cycles, enabled_cycles);
        return events.map((event) => ({ ...event, running, thread: threadName(thread) }));
    });
    const columns = [
        keyColumn("Thread", "thread", { words: true }),
        keyColumn("Event", "name", { words: true }),
        keyColumn("Counted", "raw"),
        keyColumn("Running", "running", {
            format: formatShare,
            definition: "the share of the time in which the thread had the counters",
        }),
        keyColumn("Estimate", "estimate", { definition: "the count, scaled to the whole time" }),
    ];
    figure(parent, "Counters", null, tableOf(columns, rows));
}

function timeColumn(title, value, definition) {
    return { title, value, format: formatNanoseconds, definition };
}

function durationColumns(title, key, definition) {
    return [
        timeColumn(`${title}, max`, (row) => row[key].max_ns, definition),
        timeColumn("mean", (row) => row[key].mean_ns),
        timeColumn("total", (row) => row[key].total_ns),
        { title: "count", value: (row) => row[key].count },
    ];
}

const TIMING_COLUMNS = [
    keyColumn("CPU", "processor"),
    ...durationColumns(
        "Dispatch off",
        "dispatch_disabled",
        "time with thread dispatching disabled; interrupts add to its total, and so its mean, but not to its count",
    ),
    ...durationColumns("Interrupt", "interrupt", "time in an outermost interrupt handler"),
    timeColumn(
        "Delay, max",
        ({ interrupt_delay: delay }) => (delay.measured ? delay.max_ns : null),
        "from an interrupt's request to its handler",
    ),
];

const LOCK_COLUMNS = [
    keyColumn("Lock", "name", { words: true }),
    ...durationColumns("Acquire", "acquire", "time to get the lock").slice(0, -1),
    ...durationColumns("Held", "section", "time from getting it to releasing it"),
    {
        title: "Contended",
        value: (lock) => lock.contention_counts.slice(1).reduce((sum, count) => sum + count),
        definition: "uses that found another CPU ahead",
    },
];

function addTiming(parent, { name, cpus, locks }) {
    const suffix = name ? `: ${name}` : "";
    if (cpus.length) figure(parent, `Per-CPU timing${suffix}`, null, tableOf(TIMING_COLUMNS, cpus));
    if (locks.length) figure(parent, `Locks${suffix}`, null, tableOf(LOCK_COLUMNS, locks));
}

export function addCpus({ result: { cpu } }) {
    if (!cpu || cpu.threads.length + cpu.timings.length === 0) return;
    const cards = el("div", { class: "cards wide-cards" });
    const node = section("cpus", "CPUs", cards);
    for (const thread of cpu.threads) if (thread.profile) addProfile(cards, thread, cpu.elf);
    const counted = cpu.threads.filter((thread) => thread.counters);
    if (counted.length > 0) addCounters(node, counted);
    for (const timing of cpu.timings) addTiming(node, timing);
}
