// The section that lists the slowest transactions of the chosen ports.
import { colourOf, labelled } from "./colours.js";
import { el, fill, note, section } from "./dom.js";
import { formatDuration } from "./format.js";
import { keyColumn, tableOf } from "./table.js";

const SLOWEST_LISTED = 10;

function slowestColumns(model, axis) {
    return [
        keyColumn("Port", "port", {
            words: true,
            cell: (slow) => labelled(colourOf(slow.port), model.portLabel(slow.port)),
        }),
        keyColumn("Direction", "direction", { words: true }),
        keyColumn("Cycles", "latency"),
        { title: "Time", value: (slow) => slow.end_ps - slow.start_ps, format: formatDuration },
        keyColumn("Start", "start_ps", { cell: (slow) => axis.link(slow.start_ps, slow.end_ps) }),
        keyColumn("ID", "id"),
        {
            title: "Address",
            value: (slow) => slow.address && Number(slow.address),
            cell: (slow) => slow.address,
        },
        ...(axis.isMerged ? [keyColumn("Run", "file", { words: true })] : []),
    ];
}

export function addSlowest(model, axis) {
    if (!model.ports.some((port) => port.slowest?.length > 0)) return;
    const content = el("div", {});
    const hint = axis.isMerged ? "Times are those of each run." : "Click a start to zoom there.";
    const definition = `The longest latencies of the chosen ports. ${hint}`;
    section("slowest", "Slowest transactions", note(definition), content);
    model.follow(() => {
        const rows = model.chosenPorts
            .flatMap((port) => (port.slowest ?? []).map((slow) => ({ ...slow, port: port.name })))
            .map((slow) => ({ ...slow, file: model.result.runs?.[slow.run].file }))
            .sort((a, b) => b.latency - a.latency || a.start_ps - b.start_ps)
            .slice(0, SLOWEST_LISTED);
        fill(content, rows.length > 0 && tableOf(slowestColumns(model, axis), rows));
    });
}
