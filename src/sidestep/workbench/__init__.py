"""The workbench without its page: a project, a live robot, and a brain that learns as it is shown."""
