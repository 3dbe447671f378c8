// A chart. dygraphs gives it axes, a grid and zooming; its owner paints what is between the axes.
// dygraphs puts labels into the page as markup, so it is never given a name from the recording.
import { plainColour, solidPaint } from "./colours.js";
import { el, fill } from "./dom.js";
import { formatExact } from "./format.js";

const livePlots = new Set();

// The least step of 1, 2 or 5 times a power of ten that is at least `rough`.
export function roundStep(rough) {
    const power = 10 ** Math.floor(Math.log10(rough));
    return power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
}

// Makes a ticker for dygraphs, with ticks about `gap` pixels apart and at least `least` in value.
export function evenTicks(gap, label = formatExact, least = 0) {
    return (from, to, pixels) => {
        const step = Math.max(least, roundStep(((to - from) * gap) / Math.max(pixels, gap)));
        const first = Math.ceil(from / step);
        const count = Math.floor(to / step + 1e-9) - first + 1;
        return Array.from({ length: count }, (_, index) => {
            const value = (first + index) * step;
            return { v: value, label: label(value) };
        });
    };
}

// After a change of width or of colours.
export function repaintPlots() {
    for (const plot of livePlots) plot.repaint();
}

export function removePlots(parent) {
    for (const plot of livePlots) {
        if (!parent.contains(plot.node)) continue;
        livePlots.delete(plot);
        plot.graph.destroy();
    }
    parent.replaceChildren();
}

// `owner` has paint(context, graph). It may have describe(x, y), which gives a tooltip's lines for
// a place in the data, and refresh(), if its options depend on its width.
export class Plot {
    constructor(parent, height, owner, options) {
        this.owner = owner;
        this.tooltip = el("div", { class: "tooltip", hidden: "" });
        const holder = el("div", { style: `width: 100%; height: ${height}px` });
        const listeners = {
            mousemove: (event) => this.#point(event),
            mouseleave: () => this.#showTooltip(null),
        };
        this.node = parent.appendChild(el("div", { class: "plot", ...listeners }, holder));
        this.node.append(this.tooltip);

        const corners = options.dateWindow.map((x) => [x, 0]);
        this.graph = new Dygraph(holder, corners, {
            labels: ["x", "y"],
            legend: "never",
            highlightCircleSize: 0,
            interactionModel: {},
            plotter: (event) => this.#paint(event),
            axisLabelFontSize: 12,
            xAxisHeight: 22,
            xLabelHeight: 16,
            yLabelWidth: 16,
            rightGap: 24,
            ...this.#colours(),
            ...options,
            // dygraphs moves a label whose box passes the edge. A narrow box keeps it at its tick.
            axes: { ...options.axes, x: { ...options.axes.x, axisLabelWidth: 10 } },
        });
        livePlots.add(this);
    }

    repaint() {
        this.graph.resize();
        this.graph.updateOptions(this.#colours());
        this.owner.refresh?.();
    }

    #colours() {
        return {
            gridLineColor: solidPaint(plainColour("rule")),
            gridLineWidth: 1,
            axisLineColor: solidPaint(plainColour("faint")),
        };
    }

    #paint({ drawingContext, dygraph, plotArea }) {
        drawingContext.save();
        drawingContext.beginPath();
        drawingContext.rect(plotArea.x, plotArea.y, plotArea.w, plotArea.h);
        drawingContext.clip();
        drawingContext.font = "11px system-ui, sans-serif";
        this.owner.paint(drawingContext, dygraph);
        drawingContext.restore();
    }

    #point(event) {
        const box = this.node.getBoundingClientRect();
        const [x, y] = [event.clientX - box.left, event.clientY - box.top];
        const area = this.graph.getArea();
        const inside = x >= area.x && x <= area.x + area.w && y <= area.y + area.h;
        const wanted = inside && event.buttons === 0;
        this.#showTooltip(wanted && this.owner.describe?.(...this.graph.toDataCoords(x, y)));
        const left = x < box.width / 2 ? x + 14 : x - 14 - this.tooltip.offsetWidth;
        this.tooltip.style.left = `${left}px`;
        this.tooltip.style.top = `${Math.max(0, y - this.tooltip.offsetHeight / 2)}px`;
    }

    #showTooltip(lines) {
        this.tooltip.hidden = !lines;
        if (!lines) return;
        fill(
            this.tooltip,
            lines.map((line) => line && el("div", {}, line)),
        );
    }
}
