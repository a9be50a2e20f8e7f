
// A checked report opens on its first failure. A claim that runs over several cells answers in each.
const failure = document.querySelector(".claim.refused");
if (failure && !location.hash) choose(failure);
for (const more of document.querySelectorAll(".more")) {
  more.addEventListener("click", () => reveal(document.getElementById(more.dataset.claim)));
}
