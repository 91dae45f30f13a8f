"""From a publisher's archives to a folder that a reader can use."""
