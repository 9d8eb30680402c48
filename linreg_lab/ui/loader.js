// All the script that travels with a component. Its modules are files, which the browser keeps.

const loaded = new Map(); // since even a second `import` would wait for the rest of the page
const loading = new Map(); // one import for all who wait, or old data could be mounted after new

export default function load(component) {
  const { data, parentElement } = component;
  const root = parentElement.querySelector(".linreg-player");
  const run = (module) => loaded.set(data.module, module).get(data.module).mount(component);
  if (root && !root.player) root.style.minHeight = `${data.height}px`;
  if (loaded.has(data.module)) run(loaded.get(data.module));
  else {
    if (!loading.has(data.module))
      loading.set(data.module, import(new URL(data.module, document.baseURI)));
    loading.get(data.module).then(run, () => root?.replaceChildren(data.failure));
  }
  return () => {
    root?.player?.destroy();
    if (root) root.player = undefined;
  };
}
