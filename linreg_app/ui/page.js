// What the whole page needs from the browser, and Streamlit does not do.

export default function mount({ data, setTriggerValue }) {
  document.documentElement.lang = data.language; // for screen readers
  keepSettingsOutOfHistory();
  return whenReconnected(() => setTriggerValue("reconnect", true));
}

/** An entry for each change of a setting would leave the Back button stuck on this page. */
function keepSettingsOutOfHistory() {
  history.pushState = (state, title, url) => {
    const isSamePage = new URL(url, location.href).pathname === location.pathname;
    History.prototype[isSamePage ? "replaceState" : "pushState"].call(history, state, title, url);
  };
}

/**
 * After a restart or a long sleep the server has a new session, which ignores the first click
 * unless it has drawn the page by then.
 */
function whenReconnected(act) {
  const app = document.querySelector('[data-testid="stApp"]');
  const state = "data-test-connection-state";
  const observer = new MutationObserver(() => app.getAttribute(state) === "CONNECTED" && act());
  observer.observe(app, { attributeFilter: [state] });
  return () => observer.disconnect();
}
