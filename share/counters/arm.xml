<?xml version="1.0" encoding="UTF-8"?>
<family name="arm" title="Arm Neoverse V and A64FX" priority="30">
  <flops>
    <counter name="FP_DP_FIXED_OPS_SPEC" flops="1" precision="double" optional="true"/>
    <counter name="FP_SP_FIXED_OPS_SPEC" flops="1" precision="single" optional="true"/>
    <counter name="FP_DP_SCALE_OPS_SPEC" flops="1" precision="double" scalable="true" optional="true"/>
    <counter name="FP_SP_SCALE_OPS_SPEC" flops="1" precision="single" scalable="true" optional="true"/>
    <counter name="FP_FIXED_OPS_SPEC" flops="1" parts="FP_DP_FIXED_OPS_SPEC FP_SP_FIXED_OPS_SPEC"/>
    <counter name="FP_SCALE_OPS_SPEC" flops="1" scalable="true" parts="FP_DP_SCALE_OPS_SPEC FP_SP_SCALE_OPS_SPEC"/>
  </flops>

  <memory>
    <counter name="LD_SPEC" loads="1"/>
    <counter name="ST_SPEC" stores="1"/>
    <counter name="LDST_SPEC" accesses="1" parts="LD_SPEC ST_SPEC"/>
  </memory>

  <instructions>
    <counter name="INST_RETIRED"/>
  </instructions>
  <cycles>
    <counter name="CPU_CYCLES"/>
  </cycles>
  <l1-misses>
    <counter name="L1D_CACHE_REFILL"/>
  </l1-misses>
  <l1-write-backs>
    <counter name="L1D_CACHE_WB"/>
  </l1-write-backs>
  <l2-misses>
    <counter name="L2D_CACHE_REFILL"/>
  </l2-misses>
  <l2-write-backs>
    <counter name="L2D_CACHE_WB"/>
  </l2-write-backs>
  <mispredictions>
    <counter name="BR_MIS_PRED_RETIRED" also="BR_MIS_PRED"/>
  </mispredictions>

  <cpu name="neoverse-v1" pmus="arm_v1" title="Arm Neoverse V1 (Graviton 3)">
    <set>FP_FIXED_OPS_SPEC FP_SCALE_OPS_SPEC LD_SPEC ST_SPEC</set>
    <caveat>Pass --sve-bits 256 to the analysis.</caveat>
  </cpu>
  <cpu name="neoverse-v2" pmus="arm_v2" title="Arm Neoverse V2 (Grace, Graviton 4)">
    <set>FP_FIXED_OPS_SPEC FP_SCALE_OPS_SPEC LD_SPEC ST_SPEC</set>
    <caveat>Pass --sve-bits 128 to the analysis.</caveat>
  </cpu>
  <cpu name="a64fx" pmus="arm_a64fx" title="Fujitsu A64FX">
    <set>FP_FIXED_OPS_SPEC FP_SCALE_OPS_SPEC LD_SPEC ST_SPEC</set>
    <caveat>Pass --sve-bits 512 to the analysis.</caveat>
  </cpu>
  <caveat>The counts include speculative work, and give no operand width: pass --width.</caveat>
  <caveat>Neoverse N1 has no FLOP event.</caveat>
</family>
