// Building the page. A name from a recording only ever becomes a text node or an attribute.

// Children are nodes, text or lists of them; null and false are skipped. An attribute whose value
// is a function listens for that event.
export function el(tag, attributes, ...children) {
    const node = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === "function") node.addEventListener(name, value);
        else if (value !== undefined) node.setAttribute(name, value);
    }
    fill(node, children);
    return node;
}

export function fill(node, ...children) {
    const present = children.flat(Infinity).filter((child) => child != null && child !== false);
    node.replaceChildren(...present);
}

export function note(...text) {
    return el("p", { class: "note" }, text);
}

export function button(text, click, attributes = {}) {
    return el("button", { type: "button", click, ...attributes }, text);
}

// Adds a section to the page, and a link to it at the top.
export function section(id, title, ...children) {
    const node = el("section", { id }, el("h2", {}, title), children);
    document.querySelector("main").append(node);
    document.querySelector("nav").append(el("a", { href: `#${id}` }, title));
    return node;
}

// Adds a figure with its one-line definition. A chart must be in the page before it is drawn.
export function figure(parent, title, definition, ...children) {
    const caption = el("figcaption", {}, el("h3", {}, title), definition && note(definition));
    return parent.appendChild(el("figure", {}, caption, children));
}

export function sentences(texts, attributes = {}) {
    const items = texts.map((text) => el("li", {}, text));
    return items.length > 0 && el("ul", attributes, items);
}
