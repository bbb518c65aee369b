<?xml version="1.0" encoding="UTF-8"?>
<family name="intel" title="Intel FP_ARITH" priority="10">
  <alias from="FP_ARITH:" to="FP_ARITH_INST_RETIRED:"/>
  <alias from="FP_ARITH2:" to="FP_ARITH_INST_RETIRED2:"/>
  <alias from="MEM_UOPS_RETIRED:" to="MEM_INST_RETIRED:"/>

  <flops>
    <counter name="FP_ARITH_INST_RETIRED:SCALAR_DOUBLE" flops="1" width="8" precision="double" isa="scalar"/>
    <counter name="FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE" flops="2" width="16" precision="double" isa="sse"/>
    <counter name="FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE" flops="4" width="32" precision="double" isa="avx2"/>
    <counter name="FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE" flops="8" width="64" precision="double" isa="avx512"/>
    <counter name="FP_ARITH_INST_RETIRED:SCALAR_SINGLE" flops="1" width="4" precision="single" isa="scalar"/>
    <counter name="FP_ARITH_INST_RETIRED:128B_PACKED_SINGLE" flops="4" width="16" precision="single" isa="sse"/>
    <counter name="FP_ARITH_INST_RETIRED:256B_PACKED_SINGLE" flops="8" width="32" precision="single" isa="avx2"/>
    <counter name="FP_ARITH_INST_RETIRED:512B_PACKED_SINGLE" flops="16" width="64" precision="single" isa="avx512"/>

    <!-- Merged masks do not tell the precision, so their width is that of their double part. -->
    <counter name="FP_ARITH_INST_RETIRED:SCALAR" flops="1" width="8" isa="scalar"
             parts="FP_ARITH_INST_RETIRED:SCALAR_DOUBLE FP_ARITH_INST_RETIRED:SCALAR_SINGLE"/>
    <counter name="FP_ARITH_INST_RETIRED:4_FLOPS" flops="4" width="32" isa="avx2"
             parts="FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE FP_ARITH_INST_RETIRED:128B_PACKED_SINGLE"/>
    <counter name="FP_ARITH_INST_RETIRED:8_FLOPS" flops="8" width="64" isa="avx512"
             parts="FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE FP_ARITH_INST_RETIRED:256B_PACKED_SINGLE"/>

    <counter name="FP_ARITH_INST_RETIRED2:SCALAR_HALF" flops="1" width="2" precision="half" isa="scalar" optional="true"/>
    <counter name="FP_ARITH_INST_RETIRED2:128B_PACKED_HALF" flops="8" width="16" precision="half" isa="sse" optional="true"/>
    <counter name="FP_ARITH_INST_RETIRED2:256B_PACKED_HALF" flops="16" width="32" precision="half" isa="avx2" optional="true"/>
    <counter name="FP_ARITH_INST_RETIRED2:512B_PACKED_HALF" flops="32" width="64" precision="half" isa="avx512" optional="true"/>
  </flops>

  <memory>
    <counter name="MEM_INST_RETIRED:ALL_LOADS" loads="1"/>
    <counter name="MEM_INST_RETIRED:ALL_STORES" stores="1"/>
    <counter name="MEM_INST_RETIRED:ANY" also="MEM_INST_RETIRED:ALL" accesses="1"
             parts="MEM_INST_RETIRED:ALL_LOADS MEM_INST_RETIRED:ALL_STORES"/>
  </memory>

  <instructions>
    <counter name="INST_RETIRED:ANY_P" also="INST_RETIRED:ANY INSTRUCTION_RETIRED INSTRUCTIONS_RETIRED"/>
  </instructions>
  <cycles>
    <counter name="CPU_CLK_UNHALTED:THREAD_P" also="CPU_CLK_UNHALTED:THREAD UNHALTED_CORE_CYCLES"/>
  </cycles>
  <l1-misses>
    <counter name="L1D:REPLACEMENT" prefetches="true"/>
  </l1-misses>
  <l2-misses>
    <counter name="L2_LINES_IN:ALL" also="L2_LINES_IN:ANY" prefetches="true"/>
  </l2-misses>
  <l2-misses>
    <counter name="LONGEST_LAT_CACHE:REFERENCE" also="LLC_REFERENCES" prefetches="true"/>
  </l2-misses>
  <l2-write-backs>
    <counter name="L2_TRANS:L2_WB" also="L2_LINES_OUT:NON_SILENT"/>
  </l2-write-backs>
  <l3-misses>
    <counter name="LONGEST_LAT_CACHE:MISS" also="LLC_MISSES" prefetches="true"/>
  </l3-misses>
  <mispredictions>
    <counter name="BR_MISP_RETIRED:ALL_BRANCHES" also="MISPREDICTED_BRANCH_RETIRED"/>
  </mispredictions>
  <divider-cycles>
    <counter name="ARITH:DIVIDER_ACTIVE" also="ARITH:FPU_DIV_ACTIVE ARITH:FPDIV_ACTIVE ARITH:DIV_ACTIVE"/>
  </divider-cycles>
  <node-reads>
    <counter name="UNC_M_CAS_COUNT:RD"/>
  </node-reads>
  <node-writes>
    <counter name="UNC_M_CAS_COUNT:WR"/>
  </node-writes>

  <cpu name="skylake" pmus="skl skx clx" title="Intel Skylake and Cascade Lake">
    <set>FP_ARITH_INST_RETIRED:SCALAR_DOUBLE FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE
         FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE
         MEM_INST_RETIRED:ALL_LOADS MEM_INST_RETIRED:ALL_STORES</set>
    <caveat>With SMT on there are only 4 counters: use two sets, or leave out the widths that the program does not use.</caveat>
  </cpu>
  <cpu name="icelake" pmus="icl icx spr" title="Intel Ice Lake, Sapphire Rapids and later">
    <set>FP_ARITH_INST_RETIRED:SCALAR_DOUBLE FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE
         FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE FP_ARITH_INST_RETIRED:512B_PACKED_DOUBLE
         MEM_INST_RETIRED:ALL_LOADS MEM_INST_RETIRED:ALL_STORES</set>
  </cpu>
  <caveat>The set counts double precision; for a single-precision program, record the _SINGLE counters.</caveat>
  <caveat>An FMA already counts twice.</caveat>
</family>
