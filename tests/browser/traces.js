/*
 * Two ranks, each with these bursts. A thread's roofs are 100, 40, 20 and 10 GB/s, and 16 GFLOP/s.
 *
 *   ms      region  work                   FLOP/B  GFLOP/s           roof (each at 1.25)
 *   0-10    solve   scalar double          0.125   1; rank 2 has 2   DRAM; rank 2 has L3
 *   10-20   solve   the same
 *   20-25           in MPI, not Running
 *   25-30   MARKUP  256-bit single         0.25    4                 L3
 *   30-40   solve   as before
 *   40-42   copy    no FLOPs
 */

/** A label that would show if it were ever taken as markup. */
export const MARKUP = "<img src=x>&amp;";

const PCF = `STATES
1 Running
13 Group communication

EVENT_TYPE
0 60000019 User function
VALUES
0 End
1 solve
2 ${MARKUP}
3 copy

EVENT_TYPE
7 1 FP_ARITH_INST_RETIRED:SCALAR_DOUBLE
7 2 FP_ARITH_INST_RETIRED:256B_PACKED_SINGLE
7 3 MEM_INST_RETIRED:ALL_LOADS
7 4 MEM_INST_RETIRED:ALL_STORES
`;

/** Each burst is [milliseconds, state, function, and the four counts in millions]. */
function traceOf(threads, remark = "") {
  const lines = [];
  threads.forEach((bursts, i) => {
    const who = `${i + 1}:1:${i + 1}:1`;
    let ns = 0;
    lines.push([0, `2:${who}:0:1:0:2:0:3:0:4:0`]);
    for (const [ms, state, name, ...counts] of bursts) {
      const end = ns + Math.round(ms * 1e6);
      const readings = counts.map((count, type) => `${type + 1}:${Math.round(count * 1e6)}`);
      lines.push([ns, `1:${who}:${ns}:${end}:${state}`]);
      if (name) lines.push([ns, `2:${who}:${ns}:60000019:${name}`]);
      lines.push([end, `2:${who}:${end}:${readings.join(":")}${name ? ":60000019:0" : ""}`]);
      ns = end;
    }
  });
  lines.sort((a, b) => a[0] - b[0]);
  const [count, tasks] = [threads.length, threads.map(() => "1:1")];
  const header = `#Paraver (01/01/2026 at 12:00):${lines.at(-1)[0]}_ns:1(${count}):1:${count}(${tasks})`;
  return `${header}\n${remark}${lines.map(([, line]) => `${line}\n`).join("")}`;
}

function rank(speed) {
  const solve = [10, 1, 1, 10 * speed, 0, 7.5 * speed, 2.5 * speed];
  return [
    solve,
    solve,
    [5, 13, 0, 1, 0, 1, 0],
    [5, 1, 2, 0, 2.5, 1.25, 1.25],
    solve,
    [2, 1, 3, 0, 0, 0.5, 0.5],
  ];
}

/** Each row is its choices, and the L1 bandwidth of one thread; the other roofs are in proportion. */
function roofsOf(rows) {
  const lines = rows.map(([choices, l1]) => {
    const threads = Number(choices.split(",")[3]);
    return `${choices},${[100, 40, 20, 10, 8, 16].map((rate) => `${(rate * l1 * threads) / 100},1`)}\n`;
  });
  return `Name:,toy,L1 Size:,32,L2 Size:,1024,L3 Size:,32768,,L1,L1,L2,L2,L3,L3,DRAM,DRAM,FP,FP,FP FMA,FP_FMA
Date,ISA,Precision,Threads,Loads,Stores,Interleaved,DRAM Bytes,FP Inst.,GB/s,I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,Gflop/s,I/Cycle,Gflop/s,I/Cycle
${lines.join("")}`;
}

export const TRACE = { "t.prv": traceOf([rank(1), rank(2)]), "t.pcf": PCF };

export const FILES = {
  ...TRACE,
  "toy_roofline.csv": roofsOf([
    ["2026-03-01,avx2,dp,2,2,1,No,512,add", 100],
    ["2026-03-01,scalar,dp,2,2,1,No,512,add", 50],
    ["2026-03-01,avx2,sp,2,2,1,No,512,add", 101],
    ["2026-03-01,avx2,dp,16,2,1,No,512,add", 102],
    ["2026-03-01,avx2,dp,2,0,1,No,512,add", 103],
    ["2026-02-01,avx2,dp,2,2,1,Yes,512,add", 104],
    ["2026-02-01,avx2,dp,2,2,1,No,1024,add", 105],
    ["2026-02-01,avx2,dp,2,2,1,No,512,mul", 106],
    ["2026-01-01,avx2,dp,2,2,1,No,512,add", 107],
  ]),
  ".local/share/prvroof/carm_results/other_roofline.csv": roofsOf([
    ["2026-03-01,avx2,dp,2,2,1,No,512,add", 200],
  ]),
};

const WINDOW_ROWS = `1.1.1\t0.00\t20000.00\t1
1.1.1\t25000.00\t5000.00\t2
1.1.1\t30000.00\t10000.00\t1
1.2.1\t0.00\t10000.00\t1
1.2.1\t10000.00\t10000.00\t1
1.2.1\t30000.00\t10000.00\t1
`;

export const WINDOWS = {
  "w.csv": `#20260101120000:CSV:RUNAPP:t.prv:Microseconds:window_in_code_mode:1:2\n${WINDOW_ROWS}`,
  "w.legend.csv": `1 "phase one" 255,0,0\n2 "${MARKUP}" 0,0,255\n`,
  "g.csv": `#20260101120000:CSV:RUNAPP:t.prv:Microseconds:window_in_null_gradient_mode:1:2\n${WINDOW_ROWS}`,
};

/** The same run, cut from 3 s into another. */
export const CUT = {
  "cut.prv": traceOf(
    [rank(1), rank(2)],
    '#20260101120000:CUTTER:ORIGINAL:"whole.prv":3000000000:3000000000:3042000000\n',
  ),
  "cut.pcf": PCF,
};

/** A cut that has kept its original's times: it runs on for a second, without readings. */
export const LOOSE_CUT = {
  ...CUT,
  "cut.prv": `${CUT["cut.prv"]}1:1:1:1:1:42000000:1042000000:1\n`,
};

/**
 * One rank. solve does the same work in 240 ms, and only_old has 100 ms. MARKUP takes 2 ms, in
 * scalar code.
 */
export const BASELINE = {
  "before.prv": traceOf([
    [
      [240, 1, 1, 90, 0, 180, 0],
      [2, 1, 2, 40, 0, 20, 0],
      [100, 1, 4, 10, 0, 10, 0],
    ],
  ]),
  "before.pcf": PCF.replace("3 copy", "3 copy\n4 only_old"),
};

/** FILES's run at a tenth of its speed. */
export const SLOW = {
  "slow.prv": traceOf(
    [1, 2].map((speed) => rank(speed).map(([ms, ...rest]) => [10 * ms, ...rest])),
  ),
  "slow.pcf": PCF,
};

const MISS_PCF = PCF.replace(
  /7 1 FP[^]*/,
  "7 1 PAPI_TOT_INS\n7 2 PAPI_TOT_CYC\n7 3 PAPI_L2_DCM\n7 4 PAPI_L3_TCM\n",
);

/**
 * No FLOPs, at 2 GHz. For 80 ms solve has an IPC of 0.5 and 8 GB/s from DRAM, whose roof is 10;
 * for 20 ms copy has an IPC of 3.5.
 */
export const MISSES = {
  "misses.prv": traceOf([
    [
      [80, 1, 1, 80, 160, 12.5, 10],
      [20, 1, 3, 140, 40, 0.04, 0.01],
    ],
  ]),
  "misses.pcf": MISS_PCF,
};

/** t.prv's counters, with its single-precision FLOPs taken as instructions. */
export const BOTH = { "t.pcf": PCF.replace(/7 2 \S+/, "7 2 PAPI_TOT_INS") };

/** No counters. In 100 ms of solve, one rank works throughout and the other for 20 ms. */
export const BARE = {
  "bare.prv": `#Paraver (01/01/2026 at 12:00):100000000_ns:1(2):1:2(1:1,1:1)
1:1:1:1:1:0:100000000:1
1:2:1:2:1:0:20000000:1
2:1:1:1:1:0:60000019:1
2:2:1:2:1:0:60000019:1
1:2:1:2:1:20000000:100000000:13
2:2:1:2:1:20000000:30000000:1
2:1:1:1:1:25000000:30000000:1
2:1:1:1:1:100000000:30000000:2
`,
  "bare.pcf": `${PCF}\nEVENT_TYPE\n0 30000000 Sampled functions\nVALUES\n1 first\n2 second\n`,
};

/** 40 ranks with one burst each; the last is twice as fast. */
export const WIDE = {
  "wide.prv": traceOf(Array.from({ length: 40 }, (_, i) => rank(i < 39 ? 1 : 2).slice(0, 1))),
  "wide.pcf": PCF,
};

/** solve's rates in 64 bursts of 1 ms: five that count FLOPs, then five that count memory, in turn. */
export const SETS = {
  "sets.prv": `#Paraver (01/01/2026 at 12:00):64000000_ns:1(1):1:1(1:1)
2:1:1:1:1:0:60000019:1:1:0:2:0
${Array.from({ length: 64 }, (_, i) => `2:1:1:1:1:${(i + 1) * 1e6}:${i % 10 < 5 ? "1:1000000:2:0" : "3:750000:4:250000"}\n`).join("")}`,
  "sets.pcf": PCF,
};

/** 210 functions, each called once. */
export const NAMES = {
  "names.prv": traceOf([Array.from({ length: 210 }, (_, i) => [1, 1, 10 + i, 1, 0, 1, 0])]),
  "names.pcf": PCF,
};

/** 5000 bursts of 1 ms, from 1 GFLOP/s up in steps of 0.001; and one without loads or stores. */
export const MANY = {
  "many.prv": traceOf([
    [
      ...Array.from({ length: 5000 }, (_, i) => [1, 1, 1, 1 + i / 1000, 0, 2, 0]),
      [1, 1, 3, 8, 0, 0, 0],
    ],
  ]),
  "many.pcf": PCF,
};
