<?xml version="1.0" encoding="UTF-8"?>
<family name="arm" title="Arm Neoverse and A64FX" priority="30">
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
  <l3-misses>
    <counter name="LL_CACHE_MISS_RD"/>
  </l3-misses>
  <l3-misses>
    <counter name="L3D_CACHE_REFILL"/>
  </l3-misses>
  <mispredictions>
    <counter name="BR_MIS_PRED_RETIRED" also="BR_MIS_PRED"/>
  </mispredictions>

  <cpu name="neoverse-n1" title="Arm Neoverse N1 (Graviton 2, Altra)" also="graviton2 altra" pmus="arm_n1">
    <set>LD_SPEC ST_SPEC L1D_CACHE_REFILL L2D_CACHE_REFILL LL_CACHE_MISS_RD PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>L1D_CACHE_WB L2D_CACHE_WB BR_MIS_PRED_RETIRED PAPI_TOT_INS PAPI_TOT_CYC</set>
    <caveat>Neoverse N1 has no counter of FLOPs, so these give the instruction roofline.</caveat>
  </cpu>
  <cpu name="neoverse-v1" title="Arm Neoverse V1 (Graviton 3)" also="graviton3" pmus="arm_v1">
    <set>FP_FIXED_OPS_SPEC FP_SCALE_OPS_SPEC LD_SPEC ST_SPEC LL_CACHE_MISS_RD PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>L1D_CACHE_REFILL L2D_CACHE_REFILL L1D_CACHE_WB L2D_CACHE_WB BR_MIS_PRED_RETIRED PAPI_TOT_INS
         PAPI_TOT_CYC</set>
    <caveat>Pass --sve-bits 256 to the analysis.</caveat>
  </cpu>
  <cpu name="neoverse-v2" title="Arm Neoverse V2 (Grace, Graviton 4) and N2"
       also="grace graviton4 neoverse-n2" pmus="arm_v2 arm_n2">
    <set>FP_FIXED_OPS_SPEC FP_SCALE_OPS_SPEC LD_SPEC ST_SPEC LL_CACHE_MISS_RD PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>L1D_CACHE_REFILL L2D_CACHE_REFILL L1D_CACHE_WB L2D_CACHE_WB BR_MIS_PRED_RETIRED PAPI_TOT_INS
         PAPI_TOT_CYC</set>
    <caveat>Pass --sve-bits 128 to the analysis.</caveat>
  </cpu>
  <cpu name="neoverse-v3" title="Arm Neoverse V3 and N3" also="neoverse-n3" pmus="arm_v3 arm_n3">
    <set>FP_FIXED_OPS_SPEC FP_SCALE_OPS_SPEC LD_SPEC ST_SPEC LL_CACHE_MISS_RD INST_RETIRED CPU_CYCLES</set>
    <set>L1D_CACHE_REFILL L2D_CACHE_REFILL L1D_CACHE_WB L2D_CACHE_WB BR_MIS_PRED_RETIRED INST_RETIRED
         CPU_CYCLES</set>
    <caveat>Pass --sve-bits 128 to the analysis.</caveat>
  </cpu>
  <cpu name="a64fx" title="Fujitsu A64FX" pmus="arm_a64fx">
    <set>FP_DP_FIXED_OPS_SPEC FP_DP_SCALE_OPS_SPEC FP_SP_FIXED_OPS_SPEC FP_SP_SCALE_OPS_SPEC LD_SPEC ST_SPEC
         PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>PAPI_L1_DCM PAPI_L2_DCM L1D_CACHE_WB L2D_CACHE_WB PAPI_TOT_INS PAPI_TOT_CYC</set>
    <caveat>Pass --sve-bits 512 to the analysis.</caveat>
  </cpu>
  <caveat>The counts include speculative work, and give no operand width: pass --width.</caveat>
</family>
