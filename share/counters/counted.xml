<?xml version="1.0" encoding="UTF-8"?>
<family name="counted" title="instructions and FLOPs counted in software, and modelled cache traffic" priority="5" sparse="true">
  <flops>
    <counter name="PRVROOF_FP_SCALAR_DOUBLE" flops="1" width="8" precision="double" isa="scalar" optional="true"/>
    <counter name="PRVROOF_FP_128B_DOUBLE" flops="2" width="16" precision="double" isa="sse" optional="true"/>
    <counter name="PRVROOF_FP_256B_DOUBLE" flops="4" width="32" precision="double" isa="avx2" optional="true"/>
    <counter name="PRVROOF_FP_512B_DOUBLE" flops="8" width="64" precision="double" isa="avx512" optional="true"/>
    <counter name="PRVROOF_FP_SCALAR_SINGLE" flops="1" width="4" precision="single" isa="scalar" optional="true"/>
    <counter name="PRVROOF_FP_128B_SINGLE" flops="4" width="16" precision="single" isa="sse" optional="true"/>
    <counter name="PRVROOF_FP_256B_SINGLE" flops="8" width="32" precision="single" isa="avx2" optional="true"/>
    <counter name="PRVROOF_FP_512B_SINGLE" flops="16" width="64" precision="single" isa="avx512" optional="true"/>
  </flops>

  <memory>
    <counter name="PRVROOF_MOVED_BYTES" bytes="1"/>
    <counter name="PRVROOF_LOADS" loads="1"/>
    <counter name="PRVROOF_STORES" stores="1"/>
  </memory>

  <instructions><counter name="PRVROOF_INSTRUCTIONS"/></instructions>
  <divider-ns><counter name="PRVROOF_DIVIDER_NS"/></divider-ns>
  <chain-ns><counter name="PRVROOF_CHAIN_NS"/></chain-ns>
  <kernel-ns><counter name="PRVROOF_KERNEL_NS"/></kernel-ns>
  <slowed-ns><counter name="PRVROOF_MODEL_NS"/></slowed-ns>
  <slowed-instructions><counter name="PRVROOF_MODEL_INSTRUCTIONS"/></slowed-instructions>
  <l1-misses><counter name="PRVROOF_L1_MISSES" prefetches="true"/></l1-misses>
  <l2-misses><counter name="PRVROOF_L2_MISSES"/></l2-misses>
  <l3-misses><counter name="PRVROOF_L3_MISSES"/></l3-misses>
  <l1-write-backs><counter name="PRVROOF_L1_WRITE_BACKS"/></l1-write-backs>
  <l2-write-backs><counter name="PRVROOF_L2_WRITE_BACKS"/></l2-write-backs>
  <l3-write-backs><counter name="PRVROOF_L3_WRITE_BACKS"/></l3-write-backs>

  <extra>
    <counter name="PRVROOF_NOT_COUNTED" uncounted="1"/>
  </extra>
</family>
