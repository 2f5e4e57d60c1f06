# Single decisions from real matches. They need no game and no browser.
task: position
scenarios: [positions]
