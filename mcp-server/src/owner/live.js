// Keeps the list of waiting changes up to date, and sends the owner's verdicts. No change on the page
// is replaced or removed, so no typing is lost, and no button moves under the pointer.

const POLL_MS = 2000;
const UNCHANGED = 204;
const FORBIDDEN = 403;
/** Nobody has read a change that came less than this long ago, so "all" cannot mean it. */
const UNSEEN_MS = 700;

let lastArrival = -Infinity;
/** Requests take turns, so that no older list is taken in after a newer one. */
let queue = Promise.resolve();

/** @param {ParentNode} root */
function changesIn(root) {
  return [...root.querySelectorAll("#changes > article")];
}

/**
 * @param {Document} page
 * @param {string} id
 */
function part(page, id) {
  return /** @type {HTMLElement} */ (page.getElementById(id));
}

/** @param {Response} reply */
async function pageOf(reply) {
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

/** @param {Element} change */
function markGone(change) {
  change.classList.add("gone");
  for (const control of change.querySelectorAll("button, input:not([name=why])")) {
    control.setAttribute("disabled", "");
  }
}

/** @param {Document} fresh */
function takeIn(fresh) {
  for (const change of changesIn(document)) {
    if (!fresh.getElementById(change.id)) {
      markGone(change);
    }
  }

  const list = part(document, "changes");
  list.dataset.news = part(fresh, "changes").dataset.news;
  const count = changesIn(fresh).length;
  for (const change of changesIn(fresh).filter(({ id }) => !document.getElementById(id))) {
    list.append(change);
    change.dispatchEvent(new Event("arrival", { bubbles: true }));
    lastArrival = performance.now();
  }

  for (const id of ["count", "more"]) {
    part(document, id).textContent = part(fresh, id).textContent;
  }
  part(document, "nothing").hidden = list.children.length > 0;
  part(document, "all").hidden &&= count < 2;
  for (const button of part(document, "all").querySelectorAll("button")) {
    button.disabled = count === 0;
  }
}

async function poll() {
  const reply = await fetch(part(document, "changes").dataset.news ?? "").catch(() => null);
  const isSignedOut = reply?.status === FORBIDDEN;
  part(document, "signed-out").hidden = !isSignedOut;
  part(document, "offline").hidden = Boolean(reply?.ok) || isSignedOut;

  if (reply?.ok && reply.status !== UNCHANGED) {
    takeIn(await pageOf(reply));
  }
}

/** @param {() => Promise<void>} request */
function inTurn(request) {
  queue = queue.then(request).catch(() => {
    part(document, "offline").hidden = false;
  });
  return queue;
}

async function keepPolling() {
  await inTurn(poll);
  setTimeout(keepPolling, POLL_MS);
}

/**
 * Sends a verdict, and gives what the page is to say of it.
 * @param {URLSearchParams} body
 */
async function send(body) {
  const reply = await fetch("", { method: "POST", body }).catch(() => null);
  if (!reply?.ok) {
    const message = part(document, reply?.status === FORBIDDEN ? "refused" : "unanswered");
    return [/** @type {HTMLTemplateElement} */ (message).content.cloneNode(true)];
  }

  const fresh = await pageOf(reply);
  takeIn(fresh);
  return [...fresh.querySelectorAll("main > .notice")];
}

/** @param {SubmitEvent} event */
function decide(event) {
  const area = event.submitter?.closest("article, #all");
  if (!area) {
    return;
  }
  event.preventDefault();
  const isTooSoon = area.id === "all" && performance.now() - lastArrival < UNSEEN_MS;
  if (area.ariaBusy === "true" || isTooSoon) {
    return;
  }

  const fields = new FormData(/** @type {HTMLFormElement} */ (event.target), event.submitter);
  const body = new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
  const result = /** @type {HTMLElement} */ (
    area.querySelector(".result") ?? part(document, "result-of-all")
  );

  area.ariaBusy = "true";
  inTurn(async () => {
    const notices = await send(body).finally(() => {
      area.ariaBusy = "false";
    });
    if (notices.length > 0) {
      result.replaceChildren(...notices);
    }
    // The pressed button is disabled now. Typing elsewhere goes on undisturbed.
    if (document.activeElement === document.body || area.contains(document.activeElement)) {
      result.focus({ preventScroll: true });
    }
  });
}

if (document.getElementById("changes")) {
  document.addEventListener("submit", decide);
  setTimeout(keepPolling, POLL_MS);
}
