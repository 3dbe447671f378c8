// Puts the page together from the data that busmeter embedded in it.
import { addChoosers } from "./choosers.js";
import { addClockCurves } from "./clock_curve.js";
import { addContention } from "./contention.js";
import { addCpus } from "./cpu.js";
import { el, note, section, sentences } from "./dom.js";
import { countOf, formatDuration } from "./format.js";
import { addLatency } from "./latency.js";
import { Model } from "./model.js";
import { addOverTime } from "./over_time.js";
import { repaintPlots } from "./plot.js";
import { addWorstRuns, tagsOf } from "./runs.js";
import { addSlowest } from "./slowest.js";
import { TimeAxis } from "./time_axis.js";
import { addTrace } from "./trace.js";

const SOURCE_NAMES = {
    vcd: "VCD waveform",
    fst: "FST waveform",
    capture: "Capture from a chip",
    rtems: "RTEMS profiling report",
    merge: "Merged results",
};

function addHeader({ result }) {
    const length = result.end_ps - result.start_ps;
    const facts = [
        SOURCE_NAMES[result.source] ?? result.source,
        length > 0 && formatDuration(length),
        result.ports.length > 0 && countOf(result.ports.length, "port"),
        result.arbiters.length > 0 && countOf(result.arbiters.length, "arbiter"),
        result.truncated && "cut short",
        ...tagsOf(result),
    ];
    const name = result.file.split("/").at(-1);
    document.title = `${name} · busmeter`;
    const summary = el("p", { class: "faint" }, facts.filter(Boolean).join(" · "));
    const header = el("header", {}, el("h1", { title: result.file }, name), summary, el("nav", {}));
    document.querySelector("main").append(header);
}

function addFindings({ result }) {
    const findings = sentences(result.findings) || el("p", {}, "Nothing stands out.");
    const warnings = result.warnings.map((warning) => `Warning: ${warning}`);
    section("findings", "Findings", findings, sentences(warnings, { class: "warnings" }));
}

function addFooter({ data }) {
    const text = `Made by busmeter ${data.busmeter}. Charts use dygraphs, under the MIT licence.`;
    document.querySelector("main").append(el("footer", {}, note(text)));
}

function followMedia() {
    const setPrinting = (printing) => {
        document.documentElement.classList.toggle("printing", printing);
        repaintPlots();
    };
    addEventListener("beforeprint", () => setPrinting(true));
    addEventListener("afterprint", () => setPrinting(false));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaintPlots);
}

function buildPage() {
    const model = new Model(JSON.parse(document.getElementById("data").textContent));
    const axis = new TimeAxis(model);
    addHeader(model);
    addFindings(model);
    addOverTime(model, axis);
    addChoosers(model);
    addLatency(model);
    addContention(model, axis);
    addSlowest(model, axis);
    addWorstRuns(model);
    addClockCurves(model, axis);
    addCpus(model);
    addTrace(model, axis);
    addFooter(model);
    followMedia();
}

buildPage();
