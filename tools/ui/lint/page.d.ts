// The types that many of the page's modules share.

/** What an element can hold. A child that is false, empty or absent is left out. */
type Child = Node | string | number | false | null | undefined | Child[];

/** An element's attributes. Those named on… are listeners. */
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>;

/** The parameters of an address. */
type Query = Record<string, string | undefined>;

/** Where the focus is, in terms that outlast a redraw. */
interface Spot {
  control?: string;
  row?: string;
  /** The rows that take the focus if this one is gone, the best first. */
  neighbours: string[];
  selection?: [number, number];
}

/** How the user left a page. */
interface Place {
  /** How far each of its lists had been unrolled. */
  extent: Record<string, number | undefined>;
  scroll?: number;
  /** The first row in view, and how far from the top of the window it was. */
  anchor?: { row: string; top: number };
  focus?: Spot;
}

/** What a page is drawn from. The signal fires when the user leaves. */
interface Visit { id: string; query: Query; place: Place; signal: AbortSignal }
