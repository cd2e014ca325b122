"""Starting and steering the simulated GPU, whose code is in cpp/src/simulator."""
