/*
 * From the program to the copy, and from the copy to the dispatcher and back. Wherever a signal
 * can arrive here, place.c can tell the program's state from the labels.
 */
#include "record/count/slots.h"

#include <sys/syscall.h>

#define LABEL(name) .globl name; .hidden name; name:
#define SIG_UNBLOCK 1

    .text

/* A function that returns into the copy. */
LABEL(count_enter)
    .cfi_startproc
    mov count_slots@gottpoff(%rip), %rdx
    cmpq $0, %fs:SLOT_COPIER(%rdx)
    je 1f
    movzbl count_is_stopped(%rip), %eax
    or %fs:SLOT_IN_COPY(%rdx), %rax
    jz 2f
1:  ret
    .cfi_endproc
2:  pop %rax

/* From here the original address is in %rax, and the program's %rax and %rcx are in their slots. */
LABEL(count_target_in_rax)
    movq $1, %fs:SLOT_IN_COPY(%rdx)
    mov %fs:SLOT_TABLE(%rdx), %rcx
    mov %ax, %cx
    jmp *(, %rcx, 8)

LABEL(count_miss)
    mov count_slots@gottpoff(%rip), %rcx
    mov %rax, %fs:SLOT_TARGET(%rcx)
    mov %rdx, %fs:SLOT_RDX(%rcx)
    mov %rsi, %fs:SLOT_RSI(%rcx)
    mov %rdi, %fs:SLOT_RDI(%rcx)
    mov %r10, %fs:SLOT_R10(%rcx)
    mov %r11, %fs:SLOT_R11(%rcx)

/* From here all that differs from the program's state is in the slots, or the thread is busy. */
LABEL(count_all_in_slots)
    movq $1, %fs:SLOT_IS_BUSY(%rcx)
    mov %rsp, %rax
    mov %fs:SLOT_STACK(%rcx), %rsp
    push %rax
    pushfq
    push %r8
    push %r9
    cld
    mov $SAVED_STATE, %eax
    xor %edx, %edx
    xsave64 32(%rsp)
    call count_dispatch
    mov $SAVED_STATE, %eax
    xor %edx, %edx
    xrstor64 32(%rsp)
    pop %r9
    pop %r8
    popfq
    pop %rsp
    mov count_slots@gottpoff(%rip), %rdx
    movq $0, %fs:SLOT_IS_BUSY(%rdx)

    mov %fs:SLOT_HELD_SIGNALS(%rdx), %rcx
    jrcxz 3f
    mov %fs:0, %rsi
    lea SLOT_HELD_SIGNALS(%rsi, %rdx), %rsi
    mov $0, %edx
    mov $SIG_UNBLOCK, %edi
    mov $8, %r10d
    mov $SYS_rt_sigprocmask, %eax
    syscall

3:  mov count_slots@gottpoff(%rip), %rcx
    movq $0, %fs:SLOT_HELD_SIGNALS(%rcx)
    mov %fs:SLOT_RDX(%rcx), %rdx
    mov %fs:SLOT_RSI(%rcx), %rsi
    mov %fs:SLOT_RDI(%rcx), %rdi
    mov %fs:SLOT_R10(%rcx), %r10
    mov %fs:SLOT_R11(%rcx), %r11
    /* The rest needs the slots' offset without a register, so it is made at run time. */
    jmp *count_return_code(%rip)
LABEL(count_switch_end)

    .section .note.GNU-stack, "", @progbits
