// What the viewer's server sends. These follow the Go types of the same names in internal/api and projections.

type Status = "active" | "retired" | "archived";

/** The value of a field of a record. */
type Value = string | number | boolean | null | undefined | Value[] | { [name: string]: Value };

/** The part of JSON Schema that describes a field. */
interface Shape {
  type: "string" | "boolean" | "array" | "object";
  enum?: string[];
  items?: Shape;
  minItems?: number;
  properties?: Record<string, Shape>;
  required?: string[];
}

interface Category { name: string; schema: Shape; gist: string; blank: MemoryRecord }
interface About { project: string; actor: Actor; categories: Category[]; types: string[]; unstated: string }
interface Actor { kind: string; name?: string; session?: string }
interface Named { category: string; id: string; title: string }

interface MemoryRecord extends Named {
  record_status: Status;
  created_at: string;
  updated_at: string;
  tags: string[] | null;
  related_files: string[] | null;
  confidence?: number;
  content: Record<string, Value>;
  changes?: LoggedChange[];
  retired_at?: string;
  retired_reason?: string;
  archived_at?: string;
  archived_reason?: string;
}

interface LoggedChange { date: string; summary: string; field?: string; old_value?: Value; new_value?: Value }
interface Supersession extends Named { time: string }

interface Shown {
  record: MemoryRecord;
  revision: number;
  path?: string;
  cues?: string[];
  supersedes?: Supersession[];
  superseded_by?: Supersession;
  confirmed?: string;
}

interface FileChange { path: string; gone?: boolean; changed_percent?: number }
interface Head { seq: number; activity: number; types?: string[] }

interface Row extends Named { status: Status; lapsed?: string; snippet: string; tags: string[] | null; updated: string; revision: number }

interface Browsed {
  rows: Row[];
  total: number;
  page_size: number;
  seq: number;
  stored: number;
  tally: Record<Status, Record<string, number>>;
}

/** The checkout in which something was written, or the commit that it was adopted from. */
interface Origin { branch?: string; commit?: string; commit_author?: string; subject?: string }

interface Line extends Origin {
  seq: number;
  id: string;
  time: string;
  type: string;
  actor: Actor;
  author?: Actor;
  via?: string;
  memory: string;
  category?: string;
  title?: string;
  reason: string;
  rule?: string;
  cause_seq?: number;
  other?: string;
  committed?: boolean;
  redacted?: string[];
}

interface Revision extends Line { number?: number; record?: MemoryRecord; previous?: MemoryRecord; undoable?: boolean }
interface RevisionLog { revisions: Revision[]; next?: number }
interface TimelinePage { lines: Line[]; top: number; next?: number }
interface AgentRun { agent?: string; task?: string; message?: string; tools?: string[] }
interface EntryDetail extends Revision { erased?: boolean; run?: AgentRun; evidence?: string[]; causes: Line[]; effects: Line[] }

interface Source extends Origin {
  seq: number;
  time: string;
  author: Actor;
  session?: string;
  transcript?: string;
  drafter?: string;
  model?: string;
  evidence: string[];
}

interface HeldDraft extends Named {
  seq: number;
  action: string;
  reason: string;
  session: string;
  time: string;
  evidence: string[];
  record?: MemoryRecord;
  refusal?: string;
}

interface Conflict extends Named { seq: number; author: Actor; time: string; record: MemoryRecord }
interface StaleMemory extends Named { files: FileChange[] }
interface SimilarPair { memories: Named[]; score: number }

interface Doubts {
  contradictions: { older: Named; newer: Named }[];
  stale: StaleMemory[];
  similar: SimilarPair[];
  circular: Named[];
  expiries: (Named & { problem: string })[];
  unconfirmed: (Named & { recalls: number })[];
  never_recalled: Named[];
}

interface Effect extends Named {
  type: string;
  rule?: string;
  reason?: string;
  revision: number;
  before?: MemoryRecord;
  after?: MemoryRecord;
  warning?: string;
}

interface Written { status: string; id: string; category?: string; seq: number; reason?: string; redacted?: string[]; nearest?: Named[] }

interface Run extends AgentRun {
  id: string;
  status: string;
  session: string;
  started_at?: string;
  ended_at?: string;
  duration_seconds: number;
  attempt: number;
  seq: number;
}

interface Session {
  id: string;
  issue?: number;
  started_at: string;
  runs: number;
  retries: number;
  agents: { agent: string; status: string }[];
  progress?: { done: number; total: number; remaining_seconds?: number };
  work_seconds: number;
  saved_seconds: number;
}

interface Day {
  date: string;
  expired?: boolean;
  recalled: number;
  silent: number;
  hook_p95_ms: number;
  errors: number;
  captures: number;
  capture_failures: number;
  spend_usd: number;
}

interface Latency { hook: string; count: number; p50_ms: number; p95_ms: number; p99_ms: number }

interface Health {
  entries: number;
  log_since?: string;
  findings: { severity: string; message: string; advice: string }[];
  hooks: Latency[];
  days: Day[];
  recall: {
    prompts: number;
    silent: number;
    recall_rate: number;
    silence_rate: number;
    silences: Record<string, number>;
    spend_usd: number;
    most_recalled: (Named & { count: number })[];
    never_recalled: Named[];
    never_recalled_count: number;
  };
  capture: {
    triaged: number;
    requested: number;
    completed: number;
    failed: number;
    outcomes: Record<string, number>;
    spend_usd: number;
    categories: { category: string; scored: number; fired: number }[];
  };
}

/** A request for a change. Each kind of change reads its own fields. */
interface Action {
  type?: string;
  id?: string;
  other?: string;
  revision?: number;
  record?: Record<string, Value>;
  force?: boolean;
  seq?: number;
  session?: string;
  accept?: boolean;
  reason?: string;
}

interface TypedPoint { at?: string; zone?: string }

/** The calls that change the store, each with its request and its result. */
interface Changes {
  create: [Action, Written];
  edit: [Action, Written];
  move: [Action, Written];
  supersede: [Action, Written];
  confirm: [Action, Written];
  keep: [Action, Written];
  settle: [Action, Written];
  undo: [Action, { undone: { seq: number }[] }];
}

/** Every call, with its request and its result. */
interface Calls extends Changes {
  about: [object, About];
  wake: [object, Head];
  head: [{ known?: number }, Head];
  browse: [TypedPoint & { among: { status?: string; category?: string }; tag?: string; query?: string; offset: number }, Browsed];
  show: [TypedPoint & { id: string }, Shown];
  staleness: [{ id: string }, FileChange[]];
  revisions: [{ id: string; before: number }, RevisionLog];
  why: [{ id: string }, { revisions: Source[] }];
  timeline: [{ filter: { types: string[]; actor?: string; session?: string }; after?: number; before?: number }, TimelinePage];
  entry: [{ seq: number }, EntryDetail];
  agents: [{ limit: number }, { sessions: Session[]; runs: Run[] }];
  report: [{ days: number; offset: number }, Health];
  review: [object, { held: HeldDraft[]; conflicts: Conflict[] }];
  doubts: [object, Doubts];
  preview: [Action & { name: keyof Changes }, Effect[]];
}
