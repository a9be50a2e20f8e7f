
// Choosing a claim in prose. Without a script the claims' numbers are links to their evidence.
const claims = [...document.querySelectorAll(".claim")];
const linkOf = (claim) => claim.querySelector("a.number");
const claimFor = (hash) => claims.find((claim) => linkOf(claim).hash === hash);
let chosen;

function choose(claim, at = 0) {
  chosen = claim;
  for (const other of claims) {
    other.classList.toggle("chosen", other === claim);
    linkOf(other).ariaCurrent = other === claim;
  }
  const key = linkOf(claim).hash.slice(1);
  present(key, byId(key), at);
}

function reveal(claim, at) {
  body.classList.add("sheet-open");
  choose(claim, at);
  setAddress();
  linkOf(claim).focus({ preventScroll: true });
  claim.scrollIntoView({ block: phone.matches ? "start" : "nearest" });
  return true;
}

async function copy(button) {
  const code = button.nextElementSibling;
  try {
    await navigator.clipboard.writeText(code.textContent);
  } catch {
    return getSelection().selectAllChildren(code); // The browser refused, so the reader presses the keys.
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = label), 1500);
}

if (pane) {
  body.classList.add("interactive");
  fit(body);
  const first = (selector) => claims.find((claim) => claim.matches(selector));
  choose(first("#report .refused") ?? first(":not(.summary)") ?? claims[0]);
  start({
    go: (key, at) => claimFor(`#${key}`) && reveal(claimFor(`#${key}`), at),
    back: () => linkOf(chosen).focus({ preventScroll: true }),
  });
  // The browser moves the focus to what an address names, which is the evidence.
  addEventListener("load", () => body.matches(".sheet-open") && linkOf(chosen).focus({ preventScroll: true }));

  document.addEventListener("click", (event) => {
    if (event.target.matches(".snippet button")) return copy(event.target);
    const link = event.target.closest("a.number");
    const part = event.target.closest("[data-claim]"); // of a claim that runs over several cells
    const claim = link ? claimFor(link.hash) : part ? byId(part.dataset.claim) : event.target.closest(".claim");
    if (!claim || (!link && !getSelection().isCollapsed)) return; // selecting text is not choosing
    if (!link && event.target.closest("a")) return; // a link in the answer leads where it says
    event.preventDefault();
    const entered = link && event.detail === 0;
    reveal(claim, Number(event.target.dataset.figure ?? (entered && claim === chosen ? current.at : 0)));
    if (entered) (pane.querySelector(".chosen > .shown[tabindex]") ?? pane).focus({ preventScroll: true });
  });

  document.addEventListener("focusin", (event) => {
    const claim = event.target.closest(".claim");
    if (!claim || claim === chosen) return;
    choose(claim);
    setAddress();
  });

  document.addEventListener("keydown", (event) => {
    const next = claims[claims.indexOf(chosen) + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    const amongClaims = event.target.closest(".claim, .bar") || (event.target === body && scrollY === 0);
    if (next && amongClaims && !modified(event)) {
      event.preventDefault();
      reveal(next);
    }
  });
}
