// Making elements, and reading what Python sends.

export function element(tag, className = "", parent = null) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  parent?.append(made);
  return made;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function setHtml(node, html) {
  if (node.shown !== html) node.innerHTML = node.shown = html;
}

export function isDark(root) {
  const [red, green, blue] = getComputedStyle(root).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384; // light text
}

// `swaps` turns the light theme's colours into the dark one's, wherever one ends a quoted value.
export function parse(json, swaps) {
  const text = swaps ? json.replace(/(?<=[":])#[0-9a-f]{6}(?=\\?")/g, (colour) => swaps[colour] ?? colour) : json;
  return unpack(JSON.parse(text));
}

function unpack(value) {
  if (value === null || typeof value !== "object") return value;
  if (typeof value.floats === "string") {
    const text = atob(value.floats);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return new Float64Array(bytes.buffer);
  }
  if (Array.isArray(value) && typeof value[0] !== "object") return value;
  for (const key in value) value[key] = unpack(value[key]);
  return value;
}

// Buttons and menus. Elements are reused, so that the keyboard's focus survives a redraw.
export function showControls(holder, controls, act) {
  controls.forEach((control, place) => {
    const tag = control.options ? "LABEL" : "BUTTON";
    let node = holder.children[place];
    if (node?.tagName !== tag) {
      const made = element(tag);
      if (control.options) made.append(element("span"), element("select"));
      node ? node.replaceWith(made) : holder.append(made);
      node = made;
    }
    node.title = control.help;
    control.options ? showMenu(node, control, act) : showButton(node, control, act);
  });
  while (holder.children.length > controls.length) holder.lastChild.remove();
}

function showButton(node, control, act) {
  setText(node, control.label);
  control.on === null ? node.removeAttribute("aria-pressed") : node.setAttribute("aria-pressed", control.on);
  node.onclick = () => act(control.action, control.value, node);
}

function showMenu(node, control, act) {
  const [label, select] = node.children;
  setText(label, control.label);
  select.ariaLabel = control.help;
  select.replaceChildren(...control.options.map(([value, text]) => new Option(text, "", false, value === control.value)));
  select.onchange = () => act(control.action, control.options[select.selectedIndex][0], node);
}
