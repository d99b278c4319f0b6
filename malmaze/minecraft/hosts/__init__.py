"""The two AgentHosts that a live run can play through: ours, and Malmo's genuine one."""
