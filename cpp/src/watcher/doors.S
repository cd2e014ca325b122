// See doors.hpp. No argument is ever in r11.
#include "doors.hpp"

.macro LABEL name
  .globl \name
  .hidden \name
\name:
.endm

.macro DOOR onward
  .balign WATCHER_DOOR_SIZE
  mov watcher_thread@gottpoff(%rip), %r11
  movl $number, %fs:(%r11)
  jmp \onward
  .set number, number + 1
.endm

.macro NAMED_DOOR symbol, words
  .balign WATCHER_DOOR_SIZE
  .globl \symbol
  .type \symbol, @function
\symbol:
  DOOR watcher_named_entry_\words
.endm

.text
.cfi_startproc
.balign WATCHER_DOOR_SIZE
LABEL watcher_named_doors
.set number, 0
#define FUNCTION(symbol, library, words) NAMED_DOOR symbol, words
#include "functions.inc"

.balign WATCHER_DOOR_SIZE
LABEL watcher_spare_doors
.set number, 0
.rept WATCHER_SPARE_DOORS
  DOOR *watcher_entry_of_spare_door+8*number(%rip)
.endr
LABEL watcher_end_of_doors
.cfi_endproc

// dlsym's answer depends on who calls it. So this jumps to the function that is to answer, with the
// caller's return address in place.
.globl dlsym
.type dlsym, @function
dlsym:
  .cfi_startproc
  sub $24, %rsp
  .cfi_adjust_cfa_offset 24
  mov %rdi, (%rsp)
  mov %rsi, 8(%rsp)
  call watcher_choose_dlsym
  mov (%rsp), %rdi
  mov 8(%rsp), %rsi
  add $24, %rsp
  .cfi_adjust_cfa_offset -24
  jmp *%rax
  .cfi_endproc

.section .note.GNU-stack, "", @progbits
