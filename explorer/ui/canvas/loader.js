// The component itself: it fetches the canvas from this server, beside the page as first loaded.

const page = performance.getEntriesByType("navigation")[0]?.name ?? location.href;
const folder = new URL("canvas/", page);

window.treeExplorerCanvas ??= Promise.all([
  import(new URL("main.js", folder).href),
  new Promise((onload) => {
    const style = Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL("canvas.css", folder), onload });
    document.head.append(style);
  }),
]).then(([canvas]) => canvas);

export default function (component) {
  const parent = component.parentElement;
  parent.ariaBusy = true;
  window.treeExplorerCanvas.then((canvas) => canvas.render(component)).then(() => (parent.ariaBusy = false));
  return () => window.treeExplorerCanvas.then((canvas) => canvas.unmount(parent));
}
