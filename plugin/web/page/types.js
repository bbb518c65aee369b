/**
 * What the server sends; plugin/web/api.h has the calls. Places in the plot are powers of ten, and
 * times are the trace's own nanoseconds.
 *
 * @typedef {number[]} Box left, right, bottom, top
 * @typedef {{label: string, colour: string}} Code
 * @typedef {{label: string, text: string}} Fact
 * @typedef {{columns: number, rows: number, pixels: string}} Raster
 * @typedef {{dots: number, time_ns: number}} Amount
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
 * @property {Code[]} roof_codes
 * @property {boolean} syncs
 * @property {Record<string, string>} arguments those of the first view
 */

/**
 * @typedef {object} Metrics
 * @property {number} bursts
 * @property {?number} intensity
 * @property {?number} gflops
 * @property {?number} gbs
 * @property {?number} roof
 * @property {?number} distance
 * @property {?number} load_percent
 * @property {?string} limit
 * @property {boolean} estimate
 */

/**
 * @typedef {object} RegionFacts
 * @property {string} [key] absent in the total, as is the colour
 * @property {string} [colour]
 * @property {string} name
 * @property {number} time_s
 * @property {?number} time_share
 * @property {?number} bytes
 * @property {?number} gain_s
 * @property {?number} highest_gain_s
 * @property {boolean} blended
 * @property {boolean} intensity_is_upper_bound
 * @property {?number} [baseline_time_s]
 * @property {?number} [baseline_intensity]
 * @property {?number} [baseline_gflops]
 * @property {?number} [speedup]
 * @typedef {Metrics & RegionFacts} Region
 */

/**
 * @typedef {object} DotFacts
 * @property {string} thread
 * @property {number} thread_index
 * @property {number} begin_ns
 * @property {number} end_ns
 * @property {number} time_ns
 * @property {?number} x
 * @property {?number} y
 * @property {string} region
 * @property {{isas: Record<string, number>, precisions: Record<string, number>}} shares
 * @property {?{value: number, label: ?string}} window
 * @typedef {Metrics & DotFacts} Dot
 */

/**
 * @typedef {[number, number, number, string, boolean, number, number]} CloudPoint
 *     x, y, time, colour, whether it is picked, thread, begin
 * @typedef {object} Cloud
 * @property {Amount} shown
 * @property {Amount} outside
 * @property {Amount} no_flops
 * @property {Amount} unmeasured
 * @property {?(Amount & {threads: number, begin_ns: number, end_ns: number})} picked
 * @property {(?number)[]} bounds of all dots
 * @property {CloudPoint[]} [points]
 * @property {Raster} [density]
 */

/**
 * @typedef {object} Legend either entries or a ramp
 * @property {string} by
 * @property {string} title
 * @property {(Code & {share: number})[]} [entries]
 * @property {number} [more]
 * @property {string[]} [stops]
 * @property {string} [low]
 * @property {string} [high]
 */

/**
 * @typedef {object} RoofSet
 * @property {string} machine
 * @property {string} row
 * @property {boolean} whole_machine
 * @property {number} threads
 * @property {{code: number, gbs: number}[]} levels
 * @property {number} peak_gflops
 * @property {number} plain_peak_gflops
 * @property {?{isa: string, gflops: number}} widest a higher peak, which a wider ISA has
 * @property {Record<string, {chosen: string, offered: Record<string, true>}>} facets
 */

/**
 * @typedef {object} Report
 * @property {string} by
 * @property {Region} total
 * @property {Region[]} regions
 * @property {number} unlisted
 * @property {Fact[]} facts
 * @property {Fact[]} notes
 */

/**
 * @typedef {object} Plot
 * @property {Box} view
 * @property {Cloud} cloud
 * @property {Legend} legend
 * @property {Report} report
 * @property {(?RoofSet)[]} roof_sets
 * @property {string[]} colours
 * @property {string} command
 * @property {?string} baseline_error
 */

/** @typedef {{raster: Raster, by_roof: boolean, first_thread: string, last_thread: string}} Strip */

export {};
