// Shows a mark's value at once, and on a touch screen too. The page is complete without this.
(() => {
  const tip = document.body.appendChild(document.createElement('div'));
  tip.id = 'tip';
  tip.hidden = true;

  // A mark has a title. A chart of equal columns has data-tips, with a bar between columns.
  function wordsAt(event) {
    const mark = event.target.closest('svg *');
    const title = mark?.querySelector(':scope > title');
    if (title) {
      mark.dataset.tip = title.textContent;
      title.remove();
    }
    if (mark?.dataset.tip) return mark.dataset.tip;
    const chart = event.target.closest('[data-tips]');
    if (!chart) return '';
    const tips = chart.dataset.tips.split('|');
    const box = chart.getBoundingClientRect();
    return tips[Math.floor(((event.clientX - box.left) / box.width) * tips.length)] ?? '';
  }

  function show(event) {
    tip.textContent = wordsAt(event);
    tip.hidden = !tip.textContent;
    const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
    tip.style.left = `${Math.max(8, Math.min(event.clientX + 12, room))}px`;
    tip.style.top = `${Math.max(8, event.clientY - tip.offsetHeight - 12)}px`;
  }

  function unfoldTarget() {
    let fold = document.getElementById(location.hash.slice(1) || 'tip');
    while ((fold = fold?.closest('details:not([open])'))) fold.open = true;
  }

  addEventListener('pointermove', show);
  addEventListener('pointerdown', show);
  addEventListener('scroll', () => (tip.hidden = true));
  addEventListener('hashchange', unfoldTarget);
  addEventListener('beforeprint', () =>
    document.querySelectorAll('details.all').forEach((fold) => (fold.open = true)));
  unfoldTarget();
})();
