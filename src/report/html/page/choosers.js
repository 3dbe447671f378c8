// The tables of ports and arbiters, which choose what is drawn.
import { colourOf, swatch } from "./colours.js";
import { button, el, fill, section } from "./dom.js";
import {
    formatByteRate,
    formatCount,
    formatHz,
    formatNumber,
    formatShare,
    ratio,
} from "./format.js";
import { keyColumn, knownColumns, Table } from "./table.js";

const PORT_COLUMNS = [
    keyColumn("Protocol", "protocol", { words: true }),
    keyColumn("Clock", "clock_hz", { format: formatHz }),
    keyColumn("Bandwidth", "rate", {
        format: formatByteRate,
        definition: "bytes read and written each second",
    }),
    keyColumn("Load", "load", { format: formatShare, definition: "beats of data over cycles" }),
    {
        title: "Busy",
        value: (port) => ratio(port.busy_cycles, port.cycles),
        format: formatShare,
        definition: "cycles with a transaction open, or a stream's valid high",
    },
    keyColumn("Transactions", "transactions"),
    keyColumn("Latency", "meanLatency", {
        format: formatNumber,
        definition: "mean cycles from first request to end",
    }),
    keyColumn("Worst", "maxLatency", { definition: "the longest latency" }),
    {
        title: "Errors",
        value: (port) => port.errors || null,
        cell: (port) => formatCount(port.errors),
        definition: "transactions with an error response",
    },
    {
        title: "Open",
        value: (port) => port.unfinished || null,
        cell: (port) => formatCount(port.unfinished),
        definition: "transactions unfinished at the end",
    },
];

const ARBITER_COLUMNS = [
    { title: "Masters", value: (arbiter) => arbiter.masters.length },
    keyColumn("Clock", "clock_hz", { format: formatHz }),
    keyColumn("Cycles", "cycles", { definition: "out of reset" }),
    {
        title: "Owned",
        value: (arbiter) => ratio(arbiter.owned_cycles, arbiter.cycles),
        format: formatShare,
        definition: "cycles with any grant high",
    },
    keyColumn("Waits", "waited", { definition: "cycles of request without grant, of all masters" }),
];

class Chooser {
    #boxes = new Map();

    constructor(model, noun, parts, columns) {
        this.model = model;
        this.parts = [...parts].sort((a, b) => model.chosen.has(b) - model.chosen.has(a));
        const name = keyColumn(noun, "name", { words: true, cell: (part) => this.#nameCell(part) });
        this.table = new Table([name, ...knownColumns(columns, parts)], []);
        const input = () => this.#filter();
        const label = `Search ${noun.toLowerCase()}s`;
        this.search = el("input", {
            type: "search",
            placeholder: label,
            "aria-label": label,
            input,
        });
        this.showAll = el("input", { type: "checkbox", input });
        this.count = el("span", { class: "note" });
        this.node = el("div", {}, parts.length > 1 && this.#controls(), this.table.node);
        this.#filter();
        model.addEventListener("change", () => {
            for (const [part, update] of this.#boxes) update(model.chosen.has(part));
        });
    }

    #controls() {
        const minor = this.parts.filter((part) => part.inner || part.idle).length;
        return el(
            "div",
            { class: "controls" },
            this.search,
            button("Draw these", () => this.#drawListed()),
            button("Draw none", () => this.model.choose(this.parts, false)),
            minor > 0 && el("label", {}, this.showAll, ` List ${formatCount(minor)} idle or inner`),
            this.count,
        );
    }

    #drawListed() {
        for (const part of this.parts) this.model.chosen.delete(part);
        this.model.choose(this.table.rows, true);
    }

    // A search looks at every name, alias and protocol, listed or not.
    #filter() {
        const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
        const matches = (part) => {
            const text = [
                part.name,
                this.model.masterName(part.name),
                part.protocol,
                ...part.aliases,
            ]
                .join(" ")
                .toLowerCase();
            return words.every((word) => text.includes(word));
        };
        const isListed = (part) => this.showAll.checked || !(part.inner || part.idle);
        const rows = this.parts.filter(
            words.length || this.parts.length === 1 ? matches : isListed,
        );
        this.table.show(rows);
        this.count.textContent = `${formatCount(rows.length)} of ${formatCount(this.parts.length)}`;
    }

    // A port has no colour until it is first drawn, so that the palette goes to those that are.
    #nameCell(part) {
        const { model } = this;
        const box = el("input", {
            type: "checkbox",
            change: () => model.choose([part], box.checked),
        });
        const key = el("span", {});
        const update = (chosen) => {
            box.checked = chosen;
            const coloured = chosen && part.protocol;
            fill(key, coloured ? swatch(colourOf(part.name)) : el("span", { class: "swatch" }));
        };
        update(model.chosen.has(part));
        this.#boxes.set(part, update);
        const master = model.masterName(part.name);
        const short = model.shortName(part.name);
        const scope = el("span", { class: "faint" }, part.name.slice(0, -short.length));
        return el(
            "label",
            { title: part.aliases.join("\n") },
            box,
            " ",
            key,
            scope,
            short,
            master && ` (${master})`,
        );
    }
}

export function addChoosers(model) {
    if (model.ports.length > 0) {
        const ports = [...model.ports].sort((a, b) => b.rate - a.rate || b.load - a.load);
        section("ports", "Ports", new Chooser(model, "Port", ports, PORT_COLUMNS).node);
    }
    if (model.arbiters.length > 0) {
        const arbiters = [...model.arbiters].sort((a, b) => b.waited - a.waited);
        const chooser = new Chooser(model, "Arbiter", arbiters, ARBITER_COLUMNS);
        section("arbiters", "Arbiters", chooser.node);
    }
}
