"""Pictures and reports. They read saved results and never train."""
