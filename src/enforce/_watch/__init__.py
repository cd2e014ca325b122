"""Watching and failing the GPU calls of a job, through the library in cpp/src/watcher."""
