<?xml version="1.0" encoding="UTF-8"?>
<family name="amd" title="AMD Zen" priority="20">
  <alias from="RETIRED_SSE_AVX_FLOPS:ANY:FLOP_TYPE_" to="RETIRED_SSE_AVX_FLOPS:FLOP_TYPE_"/>

  <flops>
    <counter name="RETIRED_SSE_AVX_FLOPS:ANY" flops="1"/>
  </flops>
  <flops>
    <counter name="RETIRED_SSE_AVX_FLOPS:FLOP_TYPE_SCALAR_DOUBLE" flops="1" precision="double"/>
    <counter name="RETIRED_SSE_AVX_FLOPS:FLOP_TYPE_PACKED_DOUBLE" flops="1" precision="double"/>
    <counter name="RETIRED_SSE_AVX_FLOPS:FLOP_TYPE_SCALAR_SINGLE" flops="1" precision="single"/>
    <counter name="RETIRED_SSE_AVX_FLOPS:FLOP_TYPE_PACKED_SINGLE" flops="1" precision="single"/>
  </flops>
  <flops>
    <counter name="RETIRED_SSE_AVX_FLOPS:ADD_SUB_FLOPS" flops="1"/>
    <counter name="RETIRED_SSE_AVX_FLOPS:MULT_FLOPS" flops="1"/>
    <counter name="RETIRED_SSE_AVX_FLOPS:DIV_FLOPS" flops="1"/>
    <counter name="RETIRED_SSE_AVX_FLOPS:MAC_FLOPS" flops="1"/>
  </flops>

  <memory>
    <counter name="LS_DISPATCH:LD_DISPATCH" loads="1"/>
    <counter name="LS_DISPATCH:STORE_DISPATCH" stores="1"/>
    <counter name="LS_DISPATCH:LD_ST_DISPATCH" loads="1" stores="1"/>
  </memory>

  <width>
    <counter name="RETIRED_FP_OPS_BY_WIDTH:SCALAR_UOPS_RETIRED" width="8" isa="scalar"/>
    <counter name="RETIRED_FP_OPS_BY_WIDTH:PACK128_UOPS_RETIRED" width="16" isa="sse"/>
    <counter name="RETIRED_FP_OPS_BY_WIDTH:PACK256_UOPS_RETIRED" width="32" isa="avx2"/>
    <counter name="RETIRED_FP_OPS_BY_WIDTH:PACK512_UOPS_RETIRED" width="64" isa="avx512"/>
  </width>

  <instructions>
    <counter name="RETIRED_INSTRUCTIONS"/>
  </instructions>
  <cycles>
    <counter name="CYCLES_NOT_IN_HALT"/>
  </cycles>
  <mispredictions>
    <counter name="RETIRED_BRANCH_INSTRUCTIONS_MISPREDICTED"/>
  </mispredictions>

  <cpu name="zen" pmus="amd64_fam17h_zen2 amd64_fam19h_zen3 amd64_fam19h_zen4 amd64_fam1ah_zen5" title="AMD Zen 2 to Zen 5">
    <set>RETIRED_SSE_AVX_FLOPS:ANY LS_DISPATCH:LD_DISPATCH LS_DISPATCH:STORE_DISPATCH
         LS_DISPATCH:LD_ST_DISPATCH</set>
  </cpu>
  <caveat>There are 6 counters, and a FLOP event takes two.</caveat>
  <caveat>The counters give no operand width: pass --width. On Zen 4 and 5, RETIRED_FP_OPS_BY_WIDTH in a second set gives the width of regions, but single bursts then need --width.</caveat>
</family>
