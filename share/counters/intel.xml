<?xml version="1.0" encoding="UTF-8"?>
<family name="intel" title="Intel FP_ARITH" priority="10">
  <alias from="FP_ARITH:" to="FP_ARITH_INST_RETIRED:"/>
  <alias from="FP_ARITH2:" to="FP_ARITH_INST_RETIRED2:"/>
  <alias from="MEM_UOPS_RETIRED:" to="MEM_INST_RETIRED:"/>

  <flops>
    <counter name="FP_ARITH_INST_RETIRED:SCALAR_DOUBLE" flops="1" width="8" precision="double" isa="scalar"
             also="FP_ARITH_INST_RETIRED:0x1"/>
    <counter name="FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE" flops="2" width="16" precision="double" isa="sse"
             also="FP_ARITH_INST_RETIRED:0x4"/>
    <counter name="FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE" flops="4" width="32" precision="double" isa="avx2"
             also="FP_ARITH_INST_RETIRED:0x10"/>
    <counter name="FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE" flops="8" width="64" precision="double" isa="avx512"
             also="FP_ARITH_INST_RETIRED:0x40"/>
    <counter name="FP_ARITH_INST_RETIRED:SCALAR_SINGLE" flops="1" width="4" precision="single" isa="scalar"
             also="FP_ARITH_INST_RETIRED:0x2"/>
    <counter name="FP_ARITH_INST_RETIRED:128B_PACKED_SINGLE" flops="4" width="16" precision="single" isa="sse"
             also="FP_ARITH_INST_RETIRED:0x8"/>
    <counter name="FP_ARITH_INST_RETIRED:256B_PACKED_SINGLE" flops="8" width="32" precision="single" isa="avx2"
             also="FP_ARITH_INST_RETIRED:0x20"/>
    <counter name="FP_ARITH_INST_RETIRED:512B_PACKED_SINGLE" flops="16" width="64" precision="single" isa="avx512"
             also="FP_ARITH_INST_RETIRED:0x80"/>

    <!-- Merged masks do not tell the precision, so their width is that of their double part. -->
    <counter name="FP_ARITH_INST_RETIRED:SCALAR" flops="1" width="8" isa="scalar"
             parts="FP_ARITH_INST_RETIRED:SCALAR_DOUBLE FP_ARITH_INST_RETIRED:SCALAR_SINGLE"
             also="FP_ARITH_INST_RETIRED:0x3 FP_ARITH_INST_RETIRED:SCALAR_DOUBLE:SCALAR_SINGLE"/>
    <counter name="FP_ARITH_INST_RETIRED:4_FLOPS" flops="4" width="32" isa="avx2"
             parts="FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE FP_ARITH_INST_RETIRED:128B_PACKED_SINGLE"
             also="FP_ARITH_INST_RETIRED:0x18 FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE:128B_PACKED_SINGLE"/>
    <counter name="FP_ARITH_INST_RETIRED:8_FLOPS" flops="8" width="64" isa="avx512"
             parts="FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE FP_ARITH_INST_RETIRED:256B_PACKED_SINGLE"
             also="FP_ARITH_INST_RETIRED:0x60 FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE:256B_PACKED_SINGLE"/>

    <counter name="FP_ARITH_INST_RETIRED2:SCALAR_HALF" flops="1" width="2" precision="half" isa="scalar" optional="true"/>
    <counter name="FP_ARITH_INST_RETIRED2:128B_PACKED_HALF" flops="8" width="16" precision="half" isa="sse" optional="true"/>
    <counter name="FP_ARITH_INST_RETIRED2:256B_PACKED_HALF" flops="16" width="32" precision="half" isa="avx2" optional="true"/>
    <counter name="FP_ARITH_INST_RETIRED2:512B_PACKED_HALF" flops="32" width="64" precision="half" isa="avx512" optional="true"/>
  </flops>

  <memory>
    <counter name="MEM_INST_RETIRED:ALL_LOADS" also="MEM_INST_RETIRED:0x81" loads="1"/>
    <counter name="MEM_INST_RETIRED:ALL_STORES" also="MEM_INST_RETIRED:0x82" stores="1"/>
    <counter name="MEM_INST_RETIRED:ANY" accesses="1"
             also="MEM_INST_RETIRED MEM_INST_RETIRED:ALL MEM_INST_RETIRED:0x83 MEM_INST_RETIRED:ALL_LOADS:ALL_STORES"
             parts="MEM_INST_RETIRED:ALL_LOADS MEM_INST_RETIRED:ALL_STORES"/>
  </memory>

  <instructions>
    <counter name="INST_RETIRED:ANY_P" also="INST_RETIRED:ANY INSTRUCTION_RETIRED INSTRUCTIONS_RETIRED"/>
  </instructions>
  <cycles>
    <counter name="CPU_CLK_UNHALTED:THREAD_P" also="CPU_CLK_UNHALTED:THREAD UNHALTED_CORE_CYCLES"/>
  </cycles>
  <l1-misses>
    <counter name="L1D:REPLACEMENT" also="L1D" prefetches="true"/>
  </l1-misses>
  <l2-misses>
    <counter name="L2_LINES_IN:ALL" also="L2_LINES_IN L2_LINES_IN:ANY" prefetches="true"/>
  </l2-misses>
  <l2-misses>
    <counter name="LONGEST_LAT_CACHE:REFERENCE" also="LONGEST_LAT_CACHE:REFERENCES LLC_REFERENCES" prefetches="true"/>
  </l2-misses>
  <l2-write-backs>
    <counter name="L2_TRANS:L2_WB" also="L2_LINES_OUT:NON_SILENT"/>
  </l2-write-backs>
  <l3-misses>
    <counter name="LONGEST_LAT_CACHE:MISS" also="LLC_MISSES" prefetches="true"/>
  </l3-misses>
  <mispredictions>
    <counter name="BR_MISP_RETIRED:ALL_BRANCHES" also="BR_MISP_RETIRED MISPREDICTED_BRANCH_RETIRED"/>
  </mispredictions>
  <divider-cycles>
    <counter name="ARITH:DIVIDER_ACTIVE" also="ARITH:FPU_DIV_ACTIVE ARITH:FPDIV_ACTIVE ARITH:DIV_ACTIVE ARITH:FP_DIVIDER_ACTIVE"/>
  </divider-cycles>
  <node-reads>
    <counter name="UNC_M_CAS_COUNT:RD"/>
  </node-reads>
  <node-writes>
    <counter name="UNC_M_CAS_COUNT:WR"/>
  </node-writes>

  <cpu name="haswell" title="Intel Haswell" pmus="hsw hsw_ep">
    <set>MEM_UOPS_RETIRED:ALL_LOADS MEM_UOPS_RETIRED:ALL_STORES L1D:REPLACEMENT L2_LINES_IN:ALL PAPI_TOT_INS
         PAPI_TOT_CYC</set>
    <set>LONGEST_LAT_CACHE:MISS L2_TRANS:L2_WB BR_MISP_RETIRED:ALL_BRANCHES PAPI_TOT_INS PAPI_TOT_CYC</set>
    <caveat>Haswell has no counter of FLOPs, so these give the instruction roofline.</caveat>
  </cpu>
  <cpu name="broadwell" title="Intel Broadwell" pmus="bdw bdw_ep">
    <set>FP_ARITH_INST_RETIRED:SCALAR_DOUBLE FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE
         FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE LONGEST_LAT_CACHE:MISS PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>MEM_UOPS_RETIRED:ALL_LOADS MEM_UOPS_RETIRED:ALL_STORES L1D:REPLACEMENT L2_LINES_IN:ALL PAPI_TOT_INS
         PAPI_TOT_CYC</set>
    <set>FP_ARITH_INST_RETIRED:SCALAR_SINGLE FP_ARITH_INST_RETIRED:128B_PACKED_SINGLE
         FP_ARITH_INST_RETIRED:256B_PACKED_SINGLE BR_MISP_RETIRED:ALL_BRANCHES PAPI_TOT_INS PAPI_TOT_CYC</set>
    <caveat>Four counters cannot hold the FLOPs and the loads and stores at once, so only regions get an intensity.</caveat>
  </cpu>
  <cpu name="skylake-no-smt" title="Intel Skylake and Cascade Lake, with SMT off"
       also="cascadelake-no-smt" pmus="skl skx clx">
    <set>FP_ARITH_INST_RETIRED:SCALAR_DOUBLE FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE
         FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE
         MEM_INST_RETIRED:ALL_LOADS MEM_INST_RETIRED:ALL_STORES PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>L1D:REPLACEMENT L2_LINES_IN:ALL LONGEST_LAT_CACHE:MISS L2_TRANS:L2_WB BR_MISP_RETIRED:ALL_BRANCHES
         ARITH:DIVIDER_ACTIVE PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>FP_ARITH_INST_RETIRED:SCALAR_SINGLE FP_ARITH_INST_RETIRED:128B_PACKED_SINGLE
         FP_ARITH_INST_RETIRED:256B_PACKED_SINGLE FP_ARITH_INST_RETIRED:512B_PACKED_SINGLE
         MEM_INST_RETIRED:ALL_LOADS MEM_INST_RETIRED:ALL_STORES PAPI_TOT_INS PAPI_TOT_CYC</set>
  </cpu>
  <cpu name="skylake" title="Intel Skylake and Cascade Lake, with SMT on"
       also="cascadelake" pmus="skl skx clx">
    <set>FP_ARITH_INST_RETIRED:SCALAR_DOUBLE FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE
         FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE PAPI_TOT_INS
         PAPI_TOT_CYC</set>
    <set>MEM_INST_RETIRED:ALL_LOADS MEM_INST_RETIRED:ALL_STORES L1D:REPLACEMENT LONGEST_LAT_CACHE:MISS
         PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>L2_LINES_IN:ALL L2_TRANS:L2_WB BR_MISP_RETIRED:ALL_BRANCHES ARITH:DIVIDER_ACTIVE PAPI_TOT_INS
         PAPI_TOT_CYC</set>
    <set>FP_ARITH_INST_RETIRED:SCALAR_SINGLE FP_ARITH_INST_RETIRED:128B_PACKED_SINGLE
         FP_ARITH_INST_RETIRED:256B_PACKED_SINGLE FP_ARITH_INST_RETIRED:512B_PACKED_SINGLE PAPI_TOT_INS
         PAPI_TOT_CYC</set>
    <caveat>Four counters cannot hold the FLOPs and the loads and stores at once, so only regions get an intensity. With SMT off in the BIOS there are eight: take --cpu skylake-no-smt.</caveat>
  </cpu>
  <cpu name="icelake" title="Intel Ice Lake" pmus="icl icx">
    <set>FP_ARITH_INST_RETIRED:SCALAR_DOUBLE FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE
         FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE
         MEM_INST_RETIRED:ALL_LOADS MEM_INST_RETIRED:ALL_STORES PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>L1D:REPLACEMENT L2_LINES_IN:ALL LONGEST_LAT_CACHE:MISS L2_TRANS:L2_WB BR_MISP_RETIRED:ALL_BRANCHES
         ARITH:DIVIDER_ACTIVE PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>FP_ARITH_INST_RETIRED:SCALAR_SINGLE FP_ARITH_INST_RETIRED:128B_PACKED_SINGLE
         FP_ARITH_INST_RETIRED:256B_PACKED_SINGLE FP_ARITH_INST_RETIRED:512B_PACKED_SINGLE
         MEM_INST_RETIRED:ALL_LOADS MEM_INST_RETIRED:ALL_STORES PAPI_TOT_INS PAPI_TOT_CYC</set>
  </cpu>
  <cpu name="sapphirerapids" title="Intel Sapphire, Emerald and Granite Rapids"
       also="emeraldrapids graniterapids" pmus="spr emr gnr">
    <set>FP_ARITH_INST_RETIRED:SCALAR_DOUBLE FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE
         FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE
         MEM_INST_RETIRED:ALL_LOADS MEM_INST_RETIRED:ALL_STORES PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>L1D:REPLACEMENT L2_LINES_IN:ALL LONGEST_LAT_CACHE:MISS L2_TRANS:L2_WB BR_MISP_RETIRED:ALL_BRANCHES
         ARITH:FPDIV_ACTIVE PAPI_TOT_INS PAPI_TOT_CYC</set>
    <set>FP_ARITH_INST_RETIRED:SCALAR_SINGLE FP_ARITH_INST_RETIRED:128B_PACKED_SINGLE
         FP_ARITH_INST_RETIRED:256B_PACKED_SINGLE FP_ARITH_INST_RETIRED:512B_PACKED_SINGLE
         MEM_INST_RETIRED:ALL_LOADS MEM_INST_RETIRED:ALL_STORES PAPI_TOT_INS PAPI_TOT_CYC</set>
  </cpu>
</family>
