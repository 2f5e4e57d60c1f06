// What the HUD says, and who owns the land under a grid of points clear of it.
() => {
  const { game, transformHandler: camera } = document.querySelector("build-menu");
  const sidebar = document.querySelector("game-left-sidebar aside").getBoundingClientRect();
  const own = [];
  const empty = [];
  for (let y = 100; y < 600; y += 3) {
    for (let x = 410; x < 1020; x += 3) {
      if (x <= sidebar.right && y <= sidebar.bottom) continue;
      const cell = camera.screenToWorldCoordinates(x, y);
      // Borders have a colour of their own.
      const around = [-2, 0, 2].flatMap((dx) => [-2, 0, 2].map((dy) => game.ref(cell.x + dx, cell.y + dy)));
      if (around.every((tile) => game.owner(tile) === game.myPlayer())) own.push({ x, y });
      if (around.every((tile) => game.isLand(tile) && !game.isImpassable?.(tile) && !game.hasOwner(tile))) empty.push({ x, y });
    }
  }
  const words = (selector) => document.querySelector(selector).innerText.trim().split(/\s+/);
  return { own, empty, leaderboard: words("leader-board, player-stats"), clock: words("game-right-sidebar")[0] };
};
