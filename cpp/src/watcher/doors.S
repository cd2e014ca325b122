// See doors.hpp. No argument is ever in r10 or r11.
#include "doors.hpp"

.macro LABEL name
  .globl \name
  .hidden \name
\name:
.endm

.macro NOTE_DOOR
  mov watcher_door@gottpoff(%rip), %r10
  mov %r11d, %fs:(%r10)
.endm

.macro DOOR onward
  .balign WATCHER_DOOR_SIZE
  mov $number, %r11d
  jmp \onward
  .set number, number + 1
.endm

.macro NAMED_DOOR symbol, words
  .balign WATCHER_DOOR_SIZE
  .globl \symbol
  .type \symbol, @function
\symbol:
  DOOR named_\words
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
  DOOR spare
.endr
LABEL watcher_end_of_doors

.irp words, 6, 20, 48
named_\words:
  NOTE_DOOR
  jmp watcher_named_entry_\words
.endr

spare:
  NOTE_DOOR
  lea watcher_entry_of_spare_door(%rip), %r10
  jmp *(%r10, %r11, 8)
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
