/**
 * What the server sends; plugin/web/api.h has the calls. Places in the plot are powers of ten, and
 * times are the trace's own nanoseconds.
 *
 * @typedef {number[]} Box left, right, bottom, top
 * @typedef {{label: string, text: string}} Fact
 * @typedef {{points: number, time_ns: number}} Amount
 */

/**
 * @typedef {object} Setup
 * @property {string} trace
 * @property {?string} baseline
 * @property {?string} window
 * @property {number} last_ns
 * @property {number} offset_ns add it to get the times of the trace that this one was cut from
 * @property {string[]} machines
 * @property {[string, string][]} groupings name and title
 * @property {string[]} plots
 * @property {Record<string, string>} cause_colours
 * @property {boolean} syncs
 * @property {Record<string, string>} arguments those of the first view
 */

/**
 * @typedef {"intensity" | "gflops" | "gbs" | "roof" | "distance" | "load_percent" | "gips" | "ipc"
 *   | "l2_gbs" | "l3_gbs" | "dram_gbs" | "headroom"} MetricName
 * @typedef {Record<"roof_name" | "cause" | "limit" | "evidence", ?string>} Words
 * @typedef {Record<MetricName, ?number> & Words & {bursts: number, estimate: boolean}} Metrics
 */

/**
 * @typedef {object} RegionFacts those of `report --format json`
 * @property {string} [key] absent in the total, and in a region that only the baseline has
 * @property {string} [colour]
 * @property {string} name
 * @property {number} time_s
 * @property {?number} time_share
 * @property {?number} samples
 * @property {?number} trips
 * @property {?number} highest_gain_s
 * @property {?string} advice
 * @property {boolean} blended
 * @property {boolean} intensity_is_upper_bound
 * @property {?number} [baseline_time_s]
 * @property {?number} [speedup]
 * @typedef {Metrics & RegionFacts} Region
 * @typedef {{by: string, by_name: ?string, total: Region, regions: Region[], unlisted: number}} RegionList
 * @typedef {RegionList & {breakdown: ?(RegionList & {of: string}), notes: Fact[], changes: ?string}} Report
 */

/**
 * @typedef {object} PointFacts a point is a burst, or a group of bursts
 * @property {string} id
 * @property {string} thread
 * @property {number} begin_ns
 * @property {number} end_ns
 * @property {number} time_ns
 * @property {?number[]} place
 * @property {string} region
 * @property {{isas: Record<string, number>, precisions: Record<string, number>}} shares
 * @property {?{value: number, label: ?string}} window
 * @typedef {Metrics & PointFacts} Point
 */

/**
 * @typedef {object} Cloud
 * @property {Amount} shown
 * @property {Amount} outside
 * @property {Amount} no_work
 * @property {Amount} unmeasured
 * @property {?(Amount & {threads: number, begin_ns: number, end_ns: number})} selected
 * @property {Box} view_of_all
 * @property {boolean} is_density
 */

/**
 * @typedef {{kind: "region" | "part" | "total" | "gone", name: string, place: number[], radius: number}} Mark
 * @typedef {object} Drawing
 * @property {string} svg
 * @property {string} kind
 * @property {Box} view
 * @property {Box} frame in pixels
 * @property {number} font its size
 * @property {number} point a factor for the size of marks
 * @property {Mark[]} marks
 */

/**
 * @typedef {Record<string, {chosen: string, offered: Record<string, true>}>} RoofFacets
 * @typedef {object} Plot
 * @property {?Drawing} picture
 * @property {Cloud} cloud
 * @property {Report} report
 * @property {(?RoofFacets)[]} roof_facets
 * @property {Record<string, ?number[]>} places of the points that were asked for
 * @property {string} colour
 * @property {string[]} colours
 * @property {string} command
 * @property {?string} baseline_error
 */

/**
 * @typedef {Record<"title" | "cost" | "evidence" | "next", string>} FindingText
 * @typedef {FindingText & {share: number, by_name: ?string, keys: string[]}} Finding
 * @typedef {{findings: Finding[], summary: string, facts: Fact[]}} Findings
 * @typedef {{title: string, depth: number, texts: string[], grades: (?string)[]}} PopRow
 * @typedef {{tree: PopRow[], summary: Fact[]}} Pop
 * @typedef {{columns: number, rows: number, pixels: string, outer_threads: string[]}} Strip
 */

export {};
