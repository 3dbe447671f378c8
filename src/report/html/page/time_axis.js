// The one time axis that every chart over time shares. Times are in picoseconds.
import { plainColour, solidPaint } from "./colours.js";
import { button, el } from "./dom.js";
import { formatDuration, formatExact, formatMoment, TIME_UNITS, unitFor } from "./format.js";
import { evenTicks, Plot } from "./plot.js";

const WINDOWS_BESIDE_A_MARK = 6;

function wholeRange({ result, data }) {
    const ranges = data.series.grids.map((grid) => [grid.start_ps[0], grid.end_ps.at(-1)]);
    if (result.end_ps > result.start_ps) ranges.push([result.start_ps, result.end_ps]);
    if (result.trace) ranges.push([result.trace.start_ns * 1000, result.trace.end_ns * 1000]);
    if (ranges.length === 0) return [0, 1];
    const from = Math.min(...ranges.map((range) => range[0]));
    return [from, Math.max(from + 1, ...ranges.map((range) => range[1]))];
}

function typicalWindow(grids) {
    const lengths = grids.map((grid) => {
        const middle = Math.floor(grid.start_ps.length / 2);
        return grid.end_ps[middle] - grid.start_ps[middle];
    });
    return lengths.length ? Math.min(...lengths) : 0;
}

function timeTicks(from, to, pixels) {
    const unit = unitFor(to, TIME_UNITS);
    const label = (ps) => `${formatExact(ps / unit.size)} ${unit.name}`;
    return evenTicks(100, label, 1)(from, to, pixels);
}

export class TimeAxis {
    #plots = new Set();
    #drawing = false;
    #asked = null;

    constructor(model) {
        // Its times are those of single runs, which are not drawn.
        this.isMerged = "runs" in model.result;
        this.whole = wholeRange(model);
        this.windowLength = typicalWindow(model.data.series.grids);
        this.range = this.whole;
        this.mark = null;
        this.label = el("span", { class: "shown-range", "aria-live": "polite" });
        this.controls = this.#makeControls();
        this.show(...this.whole);
    }

    show(from, to) {
        const [first, last] = this.whole;
        const least = Math.max(10, last * 1e-12);
        const width = Math.min(last - first, Math.round(Math.max(to - from, least)));
        const start = Math.round(Math.max(first, Math.min(from, last - width)));
        this.range = [start, start + width];
        this.label.textContent =
            `${formatMoment(start)} to ${formatMoment(start + width)}` +
            (this.windowLength ? `, in windows of ${formatDuration(this.windowLength)}` : "");
        for (const plot of this.#plots) {
            if (plot.node.isConnected) plot.owner.refresh();
            else this.#plots.delete(plot);
        }
    }

    // Marks a stretch of time, zooms to it with at least `beside` on each side, and brings the
    // charts into view.
    visit(from, to, beside = WINDOWS_BESIDE_A_MARK * this.windowLength) {
        const margin = Math.max(to - from, beside);
        this.mark = [from, to];
        this.show(from - margin, to + margin);
        document.getElementById("time")?.scrollIntoView();
    }

    // A time in a table, which leads to its place in the charts.
    link(from, to = from, beside = undefined) {
        if (from == null || this.isMerged) return formatMoment(from);
        return button(formatMoment(from), () => this.visit(from, to, beside), { class: "link" });
    }

    // The owner's refresh() must call update().
    addPlot(parent, height, owner, yAxis) {
        const { mousedown, dblclick } = Dygraph.defaultInteractionModel;
        const plot = new Plot(parent, height, owner, {
            dateWindow: this.whole,
            valueRange: [0, 1],
            ylabel: "&nbsp;",
            interactionModel: { mousedown, dblclick, willDestroyContextMyself: true },
            drawCallback: (graph, isFirst) => isFirst || this.#follow(graph),
            axes: {
                x: { ticker: timeTicks },
                y: { axisLabelWidth: 44, ...yAxis },
            },
        });
        this.#plots.add(plot);
        return plot;
    }

    update(plot, options) {
        this.#drawing = true;
        plot.graph.updateOptions({ dateWindow: [...this.range], ...options });
        this.#drawing = false;
    }

    paintMark(context, graph) {
        if (!this.mark) return;
        const [left, right] = this.mark.map((time) => graph.toDomXCoord(time));
        const area = graph.getArea();
        context.strokeStyle = solidPaint(plainColour("ink"));
        context.setLineDash([4, 3]);
        context.strokeRect(left, area.y - 2, Math.max(right - left, 0.1), area.h + 4);
    }

    // The reader has dragged one chart, or dygraphs has drawn it at a new size. The charts follow
    // once, after dygraphs has finished.
    #follow(graph) {
        if (this.#drawing) return;
        if (!this.#asked) queueMicrotask(() => this.#showAsked());
        this.#asked = graph.xAxisRange();
    }

    #showAsked() {
        const range = this.#asked;
        this.#asked = null;
        this.show(...range);
    }

    #scale(factor, shift) {
        const [from, to] = this.range;
        const middle = (from + to) / 2 + shift * (to - from);
        const half = (factor * (to - from)) / 2;
        this.show(middle - half, middle + half);
    }

    #reset() {
        this.mark = null;
        this.show(...this.whole);
    }

    #makeControls() {
        return el(
            "div",
            { class: "controls zoom" },
            button("Zoom in", () => this.#scale(0.5, 0)),
            button("Zoom out", () => this.#scale(2, 0)),
            button("Earlier", () => this.#scale(1, -0.5)),
            button("Later", () => this.#scale(1, 0.5)),
            button("Whole run", () => this.#reset()),
            this.label,
        );
    }
}
