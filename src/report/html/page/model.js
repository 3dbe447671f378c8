// The report's data, with what the page derives from it and which parts of it are chosen.
import { colourOf } from "./colours.js";
import { ratio } from "./format.js";

const PORTS_AT_FIRST = 8;

// Null if any value is.
export function sumOf(values) {
    return values.includes(null) ? null : values.reduce((sum, value) => sum + value, 0);
}

// Null if no value is known.
export function largestOf(values) {
    const known = values.filter((value) => value != null);
    return known.length ? known.reduce((a, b) => Math.max(a, b)) : null;
}

function isNumber(name) {
    return /^\d+$/.test(name);
}

// The scopes that all the names start with, as "tb.dut.".
function commonScope(names) {
    let scope = names.length > 1 ? names[0] : "";
    do {
        scope = scope.slice(0, scope.slice(0, -1).lastIndexOf(".") + 1);
    } while (!names.every((name) => name.startsWith(scope)));
    return scope;
}

function withGrid(series, grids) {
    return series && { ...series, grid: grids[series.grid] };
}

function describePort(port, series) {
    const flows = port.stream ? [port.stream] : [port.read, port.write];
    const total = (key) => sumOf(flows.map((flow) => flow[key] ?? null));
    const latencies = flows.map((flow) => flow.latency).filter(Boolean);
    return {
        ...port,
        series,
        idle: port.busy_cycles === 0 && total("beats") === 0,
        transactions: total("transactions"),
        errors: total("errors"),
        rate: total("bytes_per_second"),
        load: ratio(total("beats"), port.cycles),
        meanLatency: ratio(sumOf(latencies.map((latency) => latency.sum)), total("transactions")),
        maxLatency: largestOf(latencies.map((latency) => latency.max)),
        unfinished: sumOf(flows.map((flow) => flow.unfinished?.count ?? null)),
    };
}

// A chip's masters may take turns at a counter; their shares are then of the cycles counted.
function describeArbiter(arbiter, series, capture) {
    const masters = arbiter.masters.map((master, index) => {
        const { counted_cycles = arbiter.cycles, ...counts } = capture?.masters[index] ?? {};
        return { ...master, ...counts, counted_cycles, key: master.port ?? master.name };
    });
    const idle = arbiter.owned_cycles === 0 && !masters.some((master) => master.wait_cycles);
    const waited = sumOf(masters.map((master) => master.wait_cycles));
    return { ...arbiter, series, masters, idle, waited };
}

// Ports side by side in a design have one name but for its numbers.
function largestFamily(ports) {
    const families = new Map();
    for (const port of ports) {
        const key = port.name.replace(/\d+/g, "");
        families.set(key, [...(families.get(key) ?? []), port]);
    }
    const weight = (family) => family.length + sumOf(family.map((port) => port.load ?? 0)) / 1e3;
    return [...families.values()].sort((a, b) => weight(b) - weight(a))[0] ?? [];
}

// Traffic that passes two ports would be stacked twice, so masters of one bus are preferred.
function firstPorts(ports, arbiters) {
    const active = ports.filter((port) => !port.inner && !port.idle);
    const mastersOf = (arbiter) =>
        active.filter((port) => arbiter.masters.some((master) => master.port === port.name));
    const groups = [...arbiters.map(mastersOf), largestFamily(active)];
    const group = groups.find((members) => members.length > 1) ?? active;
    const busiest = [...group].sort((a, b) => b.load - a.load).slice(0, PORTS_AT_FIRST);
    return group.filter((port) => busiest.includes(port));
}

// The most contended one, as a list. One whose masters are known says more than one of numbers.
function firstArbiters(arbiters) {
    const named = (arbiter) => arbiter.masters.some((master) => !isNumber(master.name));
    return arbiters
        .filter((arbiter) => !arbiter.inner && !arbiter.idle)
        .sort(
            (a, b) => named(b) - named(a) || b.waited - a.waited || b.owned_cycles - a.owned_cycles,
        )
        .slice(0, 1);
}

export class Model extends EventTarget {
    constructor(data) {
        super();
        const { result, series } = data;
        this.data = data;
        this.result = result;
        this.ports = result.ports.map((port, index) =>
            describePort(port, withGrid(series.ports[index], series.grids)),
        );
        this.arbiters = result.arbiters.map((arbiter, index) =>
            describeArbiter(
                arbiter,
                withGrid(series.arbiters[index], series.grids),
                result.capture,
            ),
        );
        const outer = [...this.ports, ...this.arbiters].filter((part) => !part.inner);
        this.scope = commonScope(outer.map((part) => part.name));
        const masters = this.arbiters.flatMap((arbiter) => arbiter.masters);
        this.masterOfPort = new Map(masters.map((master) => [master.port, master.name]));

        const arbiters = firstArbiters(this.arbiters);
        const ports = firstPorts(this.ports, arbiters);
        this.chosen = new Set([...ports, ...arbiters]);
        const keys = arbiters.flatMap((arbiter) => arbiter.masters.map((master) => master.key));
        for (const key of [...keys, ...ports.map((port) => port.name)]) colourOf(key);
    }

    // In the order of their colours, so that bandwidth is stacked as ownership is.
    get chosenPorts() {
        const ports = this.ports.filter((port) => this.chosen.has(port));
        return ports.sort((a, b) => colourOf(a.name).number - colourOf(b.name).number);
    }

    get chosenArbiters() {
        return this.arbiters.filter((arbiter) => this.chosen.has(arbiter));
    }

    choose(parts, wanted) {
        for (const part of parts) {
            if (wanted) this.chosen.add(part);
            else this.chosen.delete(part);
        }
        this.dispatchEvent(new Event("change"));
    }

    // Calls `draw` now, and whenever the choice changes.
    follow(draw) {
        draw();
        this.addEventListener("change", draw);
    }

    // The name of a port's master, unless the port's own says as much.
    masterName(portName) {
        const name = this.masterOfPort.get(portName);
        return name && !portName.includes(name) && !isNumber(name) ? name : null;
    }

    portLabel(name) {
        const master = this.masterName(name);
        return master ? `${master} (${this.shortName(name)})` : this.shortName(name);
    }

    masterLabel(name) {
        return isNumber(name) ? `master ${name}` : this.shortName(name);
    }

    shortName(name) {
        return name.startsWith(this.scope) ? name.slice(this.scope.length) : name;
    }
}
