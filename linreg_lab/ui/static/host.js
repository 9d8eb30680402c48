// What the whole page needs from the browser, and Streamlit does not do.

import { saveTable } from "./tables.js";

let reconnections;

export function mount({ data, setTriggerValue }) {
  // For screen readers. Even setting it to what it is restyles the whole page.
  if (document.documentElement.lang !== data.language)
    document.documentElement.lang = data.language;
  keepSettingsOutOfHistory(data.query);
  keepFocus();
  markSlowRuns();
  downloadWhatWasTyped();
  const choices = `${data.choices} ${data.lessonsBegun}`;
  if ((window.linregChoices ?? choices) !== choices) closeDrawer();
  window.linregChoices = choices;
  if ((window.linregLessons ?? 0) !== data.lessonsBegun) {
    window.linregLessons = data.lessonsBegun; // a lesson opens at its sentence
    document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  }
  followLesson(data.lesson);
  if (hasGoneBack() && lessonIn(location.href) !== data.lesson) {
    // Back starts two runs, and the first may have written the lesson into the address again.
    history.replaceState(history.state, "", location.pathname + (data.query && `?${data.query}`));
  }
  window.onpopstate = () => {
    window.linregWentBack = performance.now();
    setTriggerValue("history", `?${lessonIn(location.href)}`);
  };
  document.onclick = ({ target }) => {
    if (target.dataset?.line) setTriggerValue("line", Number(target.dataset.line));
    if (target.matches("caption .save")) saveTable(target.closest("table"), data.file);
  };
  whenReconnected(() => setTriggerValue("reconnect", true));
}

const lessonIn = (url) => new URL(url, location.href).searchParams.get("lesson") ?? "";
const hasGoneBack = () => performance.now() - (window.linregWentBack ?? -1e9) < 2000;

/** The button that starts or closes a lesson goes with the click, and would take the focus along. */
function followLesson(lesson) {
  const [before, button] = [window.linregLesson ?? lesson, lesson ? "lesson" : "welcome"];
  window.linregLesson = lesson;
  if (!before === !lesson) return;
  setTimeout(() => {
    const row = document.querySelector(`.st-key-row-${button}`);
    const buttons = [
      ...(row ?? document.querySelector('[data-testid="stMain"]')).querySelectorAll("button"),
    ];
    buttons.find((each) => each.offsetParent)?.focus({ preventScroll: true });
  }, 100);
}

/** For host.css, which lets what is out of date fade only then. */
function markSlowRuns() {
  if (window.linregRuns) return;
  const app = document.querySelector('[data-testid="stApp"]');
  let timer = 0;
  window.linregRuns = new MutationObserver(() => {
    if (app.dataset.testScriptState !== "notRunning") {
      timer ||= setTimeout(() => document.body.toggleAttribute("data-slow", true), 500);
      return;
    }
    clearTimeout(timer);
    timer = 0;
    document.body.toggleAttribute("data-slow", false);
  });
  window.linregRuns.observe(app, { attributeFilter: ["data-test-script-state"] });
}

/** On a phone the sidebar covers the page, and so hides what a choice in it did. */
function closeDrawer() {
  if (!matchMedia("(max-width: 767px)").matches) return;
  const drawer = document.querySelector('[data-testid="stSidebar"][data-collapsed="false"]');
  drawer?.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
}

/** A cure's button goes once it has worked. The focus then stays in its row, not on the body. */
function keepFocus() {
  if (window.linregFocus) return;
  let [button, row] = [null, ""];
  document.addEventListener("focusin", ({ target }) => {
    row = target.closest('[class*="st-key-row-"]')?.className.match(/st-key-row-\S+/)[0];
    button = row ? target : null;
  });
  window.linregFocus = new MutationObserver(() => {
    if (!button || button.isConnected || document.activeElement !== document.body) return;
    const same = button.closest('[class*="st-key-"]')?.className.match(/st-key-\S+/)[0];
    const shown = (selector) =>
      [...document.querySelectorAll(selector)].find((b) => b.offsetParent);
    (shown(`.${same} button`) ?? shown(`.${row} button`))?.focus({ preventScroll: true });
  });
  window.linregFocus.observe(document.body, { childList: true, subtree: true });
}

/**
 * A download button fetches the file of the run that drew it. So a click straight after typing
 * would get the file of the old value, or none; it waits for the run that the typing starts.
 */
function downloadWhatWasTyped() {
  if (window.linregDownloads) return;
  window.linregDownloads = true;
  const buttons = '[data-testid="stDownloadButton"] button';
  const app = document.querySelector('[data-testid="stApp"]');
  let [typed, waiting] = [Number.NEGATIVE_INFINITY, 0];
  const isBusy = () =>
    performance.now() - typed < 600 || app.dataset.testScriptState !== "notRunning";
  const hold = (event) => {
    const label = event.target.closest?.(buttons)?.textContent;
    if (!label || !isBusy()) return;
    event.stopPropagation();
    clearInterval(waiting);
    waiting = setInterval(() => {
      if (isBusy()) return;
      clearInterval(waiting);
      [...document.querySelectorAll(buttons)]
        .find((b) => b.offsetParent && b.textContent === label)
        ?.click();
    }, 100);
  };
  document.addEventListener(
    "change",
    () => {
      typed = performance.now();
    },
    true,
  );
  document.addEventListener("click", hold, true);
}

/**
 * An entry for each change of a setting would leave the Back button stuck on this page. And
 * Streamlit writes the next page's settings into this page's entry, which should keep its own.
 * Beginning a lesson does get an entry, so that Back leaves it.
 */
function keepSettingsOutOfHistory(query) {
  history.pushState = (state, title, url) => {
    const isSamePage = new URL(url, location.href).pathname === location.pathname;
    const beginsLesson = lessonIn(url) && !lessonIn(`?${query}`) && !lessonIn(location.href);
    const isNew = !isSamePage || (beginsLesson && !hasGoneBack());
    history.replaceState(state, title, isNew ? location.pathname + (query && `?${query}`) : url);
    if (isNew) History.prototype.pushState.call(history, state, title, url);
  };
}

/**
 * After a restart or a long sleep the server has a new session, which ignores the first click
 * unless it has drawn the page by then.
 */
function whenReconnected(act) {
  const app = document.querySelector('[data-testid="stApp"]');
  const state = "data-test-connection-state";
  reconnections?.disconnect();
  reconnections = new MutationObserver(() => app.getAttribute(state) === "CONNECTED" && act());
  reconnections.observe(app, { attributeFilter: [state] });
}
