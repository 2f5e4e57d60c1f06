// The extractor's two rounds for one seat: the state, then the questions that Go chose from it. Reads only.
/* global Camera, EmptyLand, FOLLOWED, Sea, Sites, aim, earned, momentFacts, playerFacts */
/* exported Reader */

/**
 * @typedef {object} Query
 * @property {boolean} [emptyLand]
 * @property {string[]} [borders]
 * @property {LandingQuery[]} [landings]
 * @property {SiteQuery} [sites]
 * @property {string[]} [posts]
 * @property {boolean} [dock]
 * @property {string[]} [stations]
 * @property {Parameters<typeof aim>[1][]} [aims]
 */

class Reader {
  /**
   * @param {Land} land
   * @param {Journal} journal
   * @param {News} news
   */
  constructor(land, journal, news) {
    this.land = land;
    this.journal = journal;
    this.news = news;
    /** @type {Camera | undefined} */
    this.camera = undefined;
    this.sea = new Sea(land);
    this.sites = new Sites(land);
    /** @type {EmptyLand | undefined} */
    this.empty = undefined;
  }

  /** @param {boolean} frame */
  state(frame) {
    const { land, journal, news } = this;
    const { game, me } = land;
    const border = land.border();
    const units = me.units().filter((unit) => FOLLOWED.has(unit.type()));
    return {
      seat: me.smallID() - 1,
      tick: game.ticks(),
      hash: journal.hash,
      width: land.width,
      height: land.height,
      landTiles: game.numLandTiles(),
      falloutTiles: game.numTilesWithFallout(),
      winner: game.getWinner()?.id(),
      finalTiles: Number(game.stats().getPlayerStats(me)?.finalTiles ?? me.numTilesOwned()),
      players: game.allPlayers().map((player) => playerFacts(land, player)),
      own: momentFacts(land, units, me.outgoingAllianceRequests(), Infinity),
      spawn: me.spawnTile(),
      wages: Number(game.config().goldAdditionRate(me)),
      earned: earned(land),
      lost: land.byID(land.lost),
      events: news.read(),
      threats: [...news.threats]
        .filter(([, target]) => target === me)
        .map(([unit]) => ({ id: unit.id(), type: unit.type(), from: unit.owner().id(), troops: unit.troops() })),
      due: Object.fromEntries(news.due),
      immune: me.isImmune(),
      border: { tiles: me.borderTiles().size, shore: border.shore.length, empty: border.empty.length },
      journal: { ...journal.entries, outlived: journal.outlived },
      frame: frame ? (this.camera ??= new Camera(land)).frame() : undefined,
    };
  }

  /** @param {Query} query */
  answer({ emptyLand, borders = [], landings = [], sites, posts = [], dock, stations = [], aims = [] }) {
    /** @type {Piece[] | undefined} */
    let found;
    const pieces = () => (found ??= (this.empty ??= new EmptyLand(this.land)).pieces());
    return {
      emptyReachable: emptyLand ? pieces().reduce((sum, piece) => sum + (piece.reachable ? piece.tiles : 0), 0) : 0,
      borders: Object.fromEntries(borders.map((id) => [id, this.land.touching(this.land.game.player(id))])),
      landings: Object.fromEntries(landings.map((query) => [query.target, this.sea.landings(query, pieces)])),
      ...(sites && this.sites.find(sites)),
      posts: Object.fromEntries(posts.map((id) => [id, this.sites.post(id)])),
      dock: dock ? this.sea.dock() : undefined,
      stations: Object.fromEntries(stations.map((id) => [id, this.sea.station(id)])),
      aims: aims.flatMap((query) => aim(this.land, query)),
    };
  }
}
