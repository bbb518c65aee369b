<?xml version="1.0" encoding="UTF-8"?>
<family name="power" title="IBM POWER" priority="35">
  <flops>
    <counter name="PM_1FLOP_CMPL" flops="1"/>
    <counter name="PM_2FLOP_CMPL" flops="2"/>
    <counter name="PM_4FLOP_CMPL" flops="4"/>
    <counter name="PM_8FLOP_CMPL" flops="8"/>
  </flops>

  <memory>
    <counter name="PM_LD_REF_L1" also="PM_LD_CMPL" loads="1"/>
    <counter name="PM_ST_FIN" also="PM_ST_CMPL" stores="1"/>
  </memory>

  <instructions>
    <counter name="PM_RUN_INST_CMPL" also="PM_INST_CMPL"/>
  </instructions>
  <cycles>
    <counter name="PM_RUN_CYC" also="PM_CYC"/>
  </cycles>
  <l1-misses>
    <counter name="PM_LD_MISS_L1"/>
  </l1-misses>
  <l2-misses>
    <counter name="PM_DATA_FROM_L2MISS" also="PM_DATA_FROM_L2MISS_ALT2"/>
  </l2-misses>
  <l3-misses>
    <counter name="PM_DATA_FROM_L3MISS" also="PM_DATA_FROM_L3MISS_ALT3"/>
  </l3-misses>

  <cpu name="power9" title="IBM POWER9" pmus="power9">
    <set>PM_2FLOP_CMPL PM_LD_REF_L1 PM_ST_FIN PM_LD_MISS_L1 PM_RUN_INST_CMPL PM_RUN_CYC</set>
    <set>PM_4FLOP_CMPL PM_DATA_FROM_L2MISS PM_RUN_INST_CMPL PM_RUN_CYC</set>
    <set>PM_1FLOP_CMPL PM_DATA_FROM_L3MISS PM_RUN_INST_CMPL PM_RUN_CYC</set>
    <set>PM_8FLOP_CMPL PM_LD_REF_L1 PM_ST_FIN PM_RUN_INST_CMPL PM_RUN_CYC</set>
  </cpu>
  <cpu name="power10" title="IBM POWER10" pmus="power10">
    <set>PM_2FLOP_CMPL PM_LD_REF_L1 PM_ST_FIN PM_LD_MISS_L1 PM_RUN_INST_CMPL PM_RUN_CYC</set>
    <set>PM_4FLOP_CMPL PM_DATA_FROM_L2MISS_ALT2 PM_RUN_INST_CMPL PM_RUN_CYC</set>
    <set>PM_1FLOP_CMPL PM_DATA_FROM_L3MISS_ALT3 PM_RUN_INST_CMPL PM_RUN_CYC</set>
    <set>PM_8FLOP_CMPL PM_LD_REF_L1 PM_ST_FIN PM_RUN_INST_CMPL PM_RUN_CYC</set>
  </cpu>
  <caveat>One counter serves all four FLOP events, so only regions get FLOPs. PAPI_DP_OPS and PAPI_SP_OPS count instructions here.</caveat>
  <caveat>Pass --line-bytes 128 and --width to the analysis. The misses are those of loads, without prefetches.</caveat>
</family>
