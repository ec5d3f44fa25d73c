"""The workbench's page and its server. They hold no logic of their own."""
