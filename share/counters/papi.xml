<?xml version="1.0" encoding="UTF-8"?>
<family name="papi" title="PAPI presets" priority="40">
  <flops>
    <counter name="PAPI_DP_OPS" flops="1" precision="double"/>
    <counter name="PAPI_SP_OPS" flops="1" precision="single"/>
  </flops>
  <flops>
    <counter name="PAPI_FP_OPS" flops="1"/>
  </flops>

  <memory>
    <counter name="PAPI_LD_INS" loads="1"/>
    <counter name="PAPI_SR_INS" stores="1"/>
    <counter name="PAPI_LST_INS" accesses="1" parts="PAPI_LD_INS PAPI_SR_INS"/>
  </memory>

  <extra>
    <counter name="PAPI_TOT_INS" instructions="1"/>
    <counter name="PAPI_TOT_CYC" cycles="1"/>
  </extra>

  <cpu name="generic" title="Any CPU on which PAPI has these presets">
    <set>PAPI_DP_OPS PAPI_SP_OPS PAPI_LD_INS PAPI_SR_INS</set>
  </cpu>
  <caveat>The presets give no operand width: pass --width for vectorised code.</caveat>
  <caveat>PAPI_FP_INS and PAPI_VEC_* mean different things on different CPUs, and are not used.</caveat>
</family>
