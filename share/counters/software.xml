<?xml version="1.0" encoding="UTF-8"?>
<family name="software" title="software counts" priority="100" software="true">
  <flops>
    <counter name="PRVROOF_FLOPS_DP" flops="1" precision="double" optional="true"/>
    <counter name="PRVROOF_FLOPS_SP" flops="1" precision="single" optional="true"/>
  </flops>

  <memory>
    <counter name="PRVROOF_BYTES" bytes="1"/>
  </memory>

  <extra>
    <counter name="PRVROOF_THREADS" threads="1"/>
    <counter name="PRVROOF_LEAST_BYTES" least-bytes="1"/>
    <!-- Ends an interval in which nothing was counted. -->
    <counter name="PRVROOF_UNCOUNTED"/>
  </extra>
</family>
