<?xml version="1.0" encoding="UTF-8"?>
<family name="papi" title="PAPI presets" priority="40">
  <!-- On POWER, whose own counters start with PM_, these two count instructions. -->
  <flops>
    <counter name="PAPI_DP_OPS" flops="1" precision="double" unless="PM_"/>
    <counter name="PAPI_SP_OPS" flops="1" precision="single" unless="PM_"/>
  </flops>
  <flops>
    <counter name="PAPI_FP_OPS" flops="1"/>
  </flops>

  <memory>
    <counter name="PAPI_LD_INS" loads="1"/>
    <counter name="PAPI_SR_INS" stores="1"/>
    <counter name="PAPI_LST_INS" accesses="1" parts="PAPI_LD_INS PAPI_SR_INS"/>
  </memory>

  <instructions>
    <counter name="PAPI_TOT_INS" type="42000050" description="Instructions completed"
             also="INSTRUCTIONS PERF_COUNT_HW_INSTRUCTIONS PEVT_INST_ALL"/>
  </instructions>
  <cycles>
    <counter name="PAPI_TOT_CYC" type="42000059" description="Total cycles"
             also="CYCLES CPU-CYCLES PERF_COUNT_HW_CPU_CYCLES PEVT_CYCLES"/>
  </cycles>
  <l1-misses>
    <counter name="PAPI_L1_DCM" type="42000000" description="Level 1 data cache misses"/>
  </l1-misses>
  <l1-misses>
    <counter name="PAPI_L1_TCM" type="42000006" description="Level 1 cache misses"/>
  </l1-misses>
  <l2-misses>
    <counter name="PAPI_L2_DCM" type="42000002" description="Level 2 data cache misses"/>
  </l2-misses>
  <l2-misses>
    <counter name="PAPI_L2_TCM" type="42000007" description="Level 2 cache misses"/>
  </l2-misses>
  <l3-misses>
    <counter name="PAPI_L3_DCM" type="42000004"/>
  </l3-misses>
  <l3-misses>
    <counter name="PAPI_L3_TCM" type="42000008" description="Level 3 cache misses" prefetches="true"/>
  </l3-misses>
  <mispredictions>
    <counter name="PAPI_BR_MSP" type="42000046" also="BRANCH-MISSES PERF_COUNT_HW_BRANCH_MISSES"/>
  </mispredictions>
  <divisions>
    <counter name="PAPI_FDV_INS"/>
    <counter name="PAPI_FSQ_INS"/>
  </divisions>

  <cpu name="generic" title="any other CPU on which PAPI has these presets" pmus="*">
    <set>PAPI_TOT_INS PAPI_TOT_CYC PAPI_DP_OPS PAPI_LD_INS PAPI_SR_INS</set>
    <set>PAPI_TOT_INS PAPI_TOT_CYC PAPI_L1_DCM PAPI_L2_DCM PAPI_L3_TCM PAPI_BR_MSP</set>
    <set>PAPI_TOT_INS PAPI_TOT_CYC PAPI_SP_OPS PAPI_LD_INS PAPI_SR_INS</set>
  </cpu>
  <caveat>A preset may take several counters; without --cpu, the sets are tried and split to fit.</caveat>
  <caveat>The presets give no operand width: pass --width for vectorised code.</caveat>
</family>
