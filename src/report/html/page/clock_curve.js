// The section on how slowly each bus could run.
import { plainColour, solidPaint } from "./colours.js";
import { el, figure, note, section, sentences } from "./dom.js";
import { CLOCK_UNITS, formatDuration, formatHz, formatShare, unitFor } from "./format.js";
import { evenTicks, Plot, removePlots } from "./plot.js";
import { keyColumn, tableOf } from "./table.js";

class Curve {
    constructor(parent, bus, points) {
        this.bus = bus;
        this.points = points.map((point) => ({ ...point, x: Math.log10(point.slack_ps) }));
        const highest = Math.max(bus.recorded_hz, ...points.map((point) => point.slowest_hz));
        this.unit = unitFor(highest, CLOCK_UNITS);
        const every = Math.ceil(points.length / 7);
        const ticks = this.points
            .filter((_, index) => index % every === 0)
            .map((point) => ({ v: point.x, label: formatDuration(point.slack_ps) }));
        new Plot(parent, 260, this, {
            dateWindow: [this.points[0].x - 0.15, this.points.at(-1).x + 0.15],
            valueRange: [0, (1.12 * highest) / this.unit.size],
            xlabel: "slack, logarithmic",
            ylabel: this.unit.name,
            axes: { x: { ticker: () => ticks }, y: { ticker: evenTicks(30), axisLabelWidth: 44 } },
        });
    }

    paint(context, graph) {
        const area = graph.getArea();
        const y = (hz) => graph.toDomYCoord(hz / this.unit.size);
        const recorded = Math.round(y(this.bus.recorded_hz));
        context.fillStyle = solidPaint(plainColour("faint"));
        context.fillRect(area.x, recorded, area.w, 1);
        context.textAlign = "right";
        const text = `recorded at ${formatHz(this.bus.recorded_hz)}`;
        context.fillText(text, area.x + area.w - 4, recorded - 4);

        const places = this.points.map(({ x, slowest_hz }) => [
            graph.toDomXCoord(x),
            y(slowest_hz),
        ]);
        context.fillStyle = context.strokeStyle = solidPaint(plainColour("ink"));
        context.lineWidth = 1.5;
        context.beginPath();
        for (const place of places) context.lineTo(...place);
        context.stroke();
        for (const [left, top] of places) context.fillRect(left - 2.5, top - 2.5, 5, 5);
    }

    describe(x) {
        const [point] = [...this.points].sort((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x));
        return [`${formatHz(point.slowest_hz)} with a slack of ${formatDuration(point.slack_ps)}`];
    }
}

function curveColumns(model, bus, axis) {
    return [
        keyColumn("Slack", "slack_ps", { format: formatDuration }),
        keyColumn("Slowest clock", "slowest_hz", { format: formatHz }),
        {
            title: "Of recorded",
            value: (point) => point.slowest_hz / bus.recorded_hz,
            format: formatShare,
        },
        { title: "Limited by", words: true, value: (p) => p.master && model.masterLabel(p.master) },
        keyColumn("At", "request_ps", { cell: (point) => axis.link(point.request_ps) }),
    ];
}

function addCurve(parent, model, bus, axis) {
    const points = bus.points.filter((point) => point.slowest_hz > 0 && point.slack_ps > 0);
    const title = model.shortName(bus.name) + (bus.policy ? `, ${bus.policy}` : "");
    const [left, right] = [el("div", {}), el("div", {})];
    const warnings = sentences(bus.warnings, { class: "warnings" });
    figure(parent, title, null, warnings, el("div", { class: "cards wide-cards" }, left, right));
    const isCurve = points.length > 1;
    if (points.length > 0)
        (isCurve ? right : left).append(tableOf(curveColumns(model, bus, axis), points));
    if (isCurve) new Curve(left, bus, points);
    left.append(sentences(bus.assumptions, { class: "note" }) || "");
}

export function addClockCurves(model, axis) {
    const { curves, no_curves: refusal } = model.data;
    if (curves.length === 0 && !(refusal && model.chosen.size > 0)) return;
    const content = el("div", {});
    const draw = () => {
        removePlots(content);
        addCurve(content, model, curves[menu.selectedIndex], axis);
    };
    const options = curves.map((bus) => el("option", {}, model.shortName(bus.name)));
    const menu = el("select", { change: draw }, options);
    const controls = el(
        "div",
        { class: "controls" },
        el("label", {}, "Bus, busiest first: ", menu),
    );
    const definition =
        "The lowest clock at which the same requests all end within the slack of when they did.";
    section(
        "clock",
        "Slowest clock",
        note(refusal ?? definition),
        curves.length > 1 && controls,
        content,
    );
    if (curves.length > 0) draw();
}
