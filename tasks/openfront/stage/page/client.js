// Finds the running client, whose renderer and HUD are private to its modules.
/* exported client */

/** The practice arena has no such object, and draws everything afresh in each frame. @type {Client | undefined} */
let client;

{
  // The client binds its input handlers to itself as a match starts.
  const bind = Function.prototype.bind;
  /** @type {(this: Function, self: any, ...args: any[]) => any} */
  Function.prototype.bind = function (self, ...args) {
    if (self?.gameView && self.transport) {
      Function.prototype.bind = bind;
      client = self;
    }
    return bind.call(this, self, ...args);
  };
}
