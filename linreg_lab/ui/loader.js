// All that travels with each scene. The player's own modules are files, which the browser keeps.

let loaded; // since even a second `import` would wait until the rest of the page is drawn

export default function load(component) {
  const { data, parentElement } = component;
  const root = parentElement.querySelector(".linreg-player");
  const run = (module) => {
    loaded = { module, address: data.module };
    module[root ? "mount" : "keepTrack"](component);
  };
  if (root && !root.player) root.style.minHeight = `${data.height}px`;
  if (loaded?.address === data.module) run(loaded.module);
  else
    import(new URL(data.module, document.baseURI)).then(run, () =>
      root?.replaceChildren(data.failure),
    );
  return () => {
    root?.player?.destroy();
    if (root) root.player = undefined;
  };
}
