// The section of a merged result that names the worst run for each figure.
import { el, fill, note, section } from "./dom.js";
import {
    formatByteRate,
    formatCount,
    formatDuration,
    formatNumber,
    formatShare,
} from "./format.js";
import { keyColumn, tableOf } from "./table.js";

const AMOUNT_FORMATS = {
    ps: formatDuration,
    cycles: (cycles) => `${formatNumber(cycles)} ${cycles === 1 ? "cycle" : "cycles"}`,
    bytes_per_second: formatByteRate,
    share: formatShare,
    count: formatCount,
};

export function tagsOf({ tags }) {
    return Object.entries(tags).map(([key, value]) => `${key}=${value}`);
}

// Null for what is not chosen, and for one direction of a port.
function subjectLabel(model, entry) {
    const isChosen = (parts, name) => parts.some((part) => part.name === name);
    if ("cpu" in entry) return `CPU ${entry.cpu}`;
    if (isChosen(model.chosenArbiters, entry.arbiter))
        return `${model.masterLabel(entry.master)} at ${model.shortName(entry.arbiter)}`;
    return !entry.direction && isChosen(model.chosenPorts, entry.port)
        ? model.portLabel(entry.port)
        : null;
}

function worstRows(model, entry) {
    const subject = subjectLabel(model, entry);
    const figures = Object.entries(entry).filter(([, worst]) => subject && worst?.run >= 0);
    return figures.map(([figure, worst]) => {
        const unit = Object.keys(AMOUNT_FORMATS).find((name) => name in worst);
        const run = model.result.runs[worst.run];
        const amount = AMOUNT_FORMATS[unit](worst[unit]);
        return { subject, figure, amount, file: run.file, tags: tagsOf(run).join(" ") || null };
    });
}

export function addWorstRuns(model) {
    if (!model.result.runs) return;
    const titles = { Of: "subject", Figure: "figure", Worst: "amount", Run: "file", Tags: "tags" };
    const columns = Object.entries(titles).map((column) => keyColumn(...column, { words: true }));
    const content = el("div", {});
    const definition = "The first run in which each figure of what is chosen was at its worst.";
    section("runs", "Worst runs", note(definition), content);
    model.follow(() => {
        const rows = model.result.worst_runs.flatMap((entry) => worstRows(model, entry));
        fill(content, rows.length > 0 && tableOf(columns, rows));
    });
}
