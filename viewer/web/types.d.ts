// The JSON that the Go side sends. Names follow record and viewer.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Party = "model" | "provider" | "game" | "harness";

export interface Usage {
  prompt_tokens: number;
  completion_tokens: number;
  cached_tokens?: number;
  reasoning_tokens?: number;
  cost_usd: number;
  cost_unknown?: boolean;
  held_usd?: number;
  self_reported?: boolean;
}
export interface Totals { decisions: number; fallbacks: number; model_calls: number; usage: Usage }
export interface Player { id: string; name: string; type: string }
export interface Standing { id: string; territory_percent: number; troops: number; max_troops: number; gold: number }
export interface Marker { type: string; owner: number; tile: number }
export interface Frame { cell: number; runs: string; units?: Marker[] }
export interface Board { standings?: Standing[]; frame?: Frame }

export interface Match {
  won: boolean;
  winner: string;
  win_type: string;
  placement: number;
  players: number;
  eliminated: boolean;
  territory_percent: number;
  mean_territory_percent: number;
  ticks: number;
  final_hash: number;
  board: Board;
}
export interface Result { success: boolean; summary: string; match?: Match; detail?: Json }

export interface Run {
  id: string;
  ofb_version: string;
  started: string;
  wall_s: number;
  status: string;
  reason: string;
  spec: { task: string; mode: string; agent: string; settings: Json; manual?: boolean; grid?: number; model?: { name: string; provider?: string; reasoning?: string; settled?: { reasoning: string } } };
  setup: { game: string; notice?: string; scenario?: string; seed?: string; rules?: string; width?: number; height?: number; players?: Player[] };
  result: Result | null;
  totals: Totals;
  fork?: { parent: string; at: number };
  trial?: { eval: string; condition: string };
  origin?: string;
  verified?: boolean;
  unchecked?: string[];
}

export interface Fault { party: "agent" | "service" | "setup" | "nobody"; code: string; message: string }
export interface ToolCall { id: string; name: string; arguments: string }
export interface Message { role: string; text: string; calls?: ToolCall[]; call_id?: string; refused?: string }
export interface Verdict { state: string; tick: number; code?: string; evidence: string }
export interface Entry { id: string; category: string; label: string; slots: number[] | null; intent?: Json }

export interface Attempt {
  exchange: number;
  request?: string;
  response?: string;
  stderr?: string;
  reply: { text: string; thoughts?: string; calls?: ToolCall[] };
  fault?: Fault;
  called?: boolean;
  provider?: string;
  latency_ms: number;
  first_token_ms?: number;
  usage: Usage;
}

export interface Step {
  index: number;
  offer: { observation?: Json; menu?: Entry[] };
  attempts: Attempt[] | null;
  plan: { actions: { id: string; intent?: Json }[] | null; dropped?: Json[]; transcript?: Message[] } | null;
  outcome: {
    next: string;
    reason?: string;
    checks: { name: string; ok: boolean; detail?: string }[] | null;
    hashes?: { turn: number; value: number }[];
  } | null;
}

export interface Action { id: string; means: string; label: string; player?: number; tile?: number; verdicts: Verdict[] }
export interface Shot { image: string; reply: string; played?: boolean; fault?: Fault }
export interface Flag { party: Party; title: string; detail: string; from: number; to: number }

export interface Decision {
  tick: number;
  board: Board;
  planned: boolean;
  claim: string;
  fallback: boolean;
  repairs?: string[];
  actions: Action[];
  attempts: number;
  called: boolean;
  provider: string;
  latency_ms: number;
  usage: Usage;
  shots?: Shot[];
}

export interface Timeline {
  run: Run;
  agent: string;
  decisions: Decision[];
  flags: Flag[];
  holds: { percent: number; total: number; forced: number };
}

export interface Comparison { runs: [Timeline, Timeline]; differ: number[]; unlike: string[] }

export interface Row {
  id: string;
  started: string;
  agent: string;
  provider?: string;
  task: string;
  mode: string;
  game: string;
  scenario: string;
  seed: string;
  eval?: string;
  status: string;
  origin?: string;
  verified?: boolean;
  unchecked?: string[];
  result: Result | null;
  totals: Totals;
  trouble: Partial<Record<Party, number>>;
  spark: number[];
}
export interface Listing { dir: string; runs: Row[] }

export interface Offline { timeline: Timeline; steps: Step[]; images: Record<string, string> }

/** Route is the address after the #. A page's work stops when `signal` aborts. */
export interface Route { path: string[]; query: URLSearchParams; signal: AbortSignal }
