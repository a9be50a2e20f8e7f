// Without this script every claim's evidence is on the page, and the numbers are links to it.
const claims = [...document.querySelectorAll(".claim")];
const pane = document.getElementById("evidence");
const phone = matchMedia("(max-width: 56rem)");
const linkOf = (claim) => claim.querySelector("a.number");
const claimFor = (hash) => claims.find((claim) => linkOf(claim).hash === hash);
let chosen;

function choose(claim, figure = 0) {
  chosen = claim;
  for (const other of claims) {
    const link = linkOf(other);
    other.classList.toggle("chosen", other === claim);
    link.setAttribute("aria-current", other === claim);
    document.querySelector(link.hash).classList.toggle("chosen", other === claim);
  }
  // The words that back the claim must be in sight, however much text comes before them.
  pane.scrollTop = 0;
  const cited = pane.querySelectorAll(".chosen figure")[figure]?.querySelector("mark");
  const depth = cited ? cited.getBoundingClientRect().top - pane.getBoundingClientRect().top : 0;
  if (depth > pane.clientHeight * 0.7) pane.scrollTop = depth - pane.clientHeight * 0.35;
  if (pane.scrollTop) cited.scrollIntoView({ block: "nearest" }); // the pane may end below the window
}

function reveal(claim, figure) {
  document.body.classList.add("sheet-open");
  choose(claim, figure);
  linkOf(claim).focus({ preventScroll: true });
  claim.scrollIntoView({ block: phone.matches ? "start" : "nearest" });
}

function dismiss() {
  document.body.classList.remove("sheet-open");
  linkOf(chosen).focus({ preventScroll: true });
}

function followAddress() {
  const claim = claimFor(location.hash);
  if (claim) reveal(claim);
}

if (pane) {
  document.body.classList.add("interactive");
  choose(claims.find((claim) => !claim.matches(".summary")) ?? claims[0]);
  followAddress();
  addEventListener("hashchange", followAddress);
  document.getElementById("close").addEventListener("click", dismiss);

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a.number");
    const claim = link ? claimFor(link.hash) : event.target.closest(".claim");
    if (!claim || (!link && !getSelection().isCollapsed)) return; // selecting text is not choosing
    if (!link && event.target.closest("a")) return; // a link in the answer leads where it says
    event.preventDefault();
    reveal(claim, event.target.dataset.figure);
    if (link && event.detail === 0) pane.focus({ preventScroll: true }); // Enter: go and read it
  });

  document.addEventListener("focusin", (event) => {
    const claim = event.target.closest(".claim");
    if (claim && claim !== chosen) choose(claim);
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") dismiss();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const next = claims[claims.indexOf(chosen) + step];
    const amongClaims = event.target.closest(".claim") || (event.target === document.body && scrollY === 0);
    if (next && amongClaims && !modified) {
      event.preventDefault();
      reveal(next);
    }
  });
}
