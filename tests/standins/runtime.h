// What a test can make the stand-in runtime do, and ask of it.
#pragma once

extern "C" {
void standin_refuse_launch(int code);      // fills the last-error slot
void standin_fault_later(int code);        // for the next wait to find, and every call after it
void standin_fault_only_on(void* stream);  // other streams' waits miss it; null ends that
void standin_begin_capture(void* stream, int is_blocking);
int standin_capture_is_whole();
int standin_waits();
void* standin_last_stream();
}
