"""Whatever talks to a live runtime or framework. Nothing here loads or starts one."""
