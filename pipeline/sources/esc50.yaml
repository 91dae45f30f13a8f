# ESC-50. The address follows a branch, so a change of checksum is only a warning.
folder: ESC-50
archives:
  ESC-50-master.zip:
    may_change: true
    size: 600000000
    urls:
      - https://github.com/karoldvl/ESC-50/archive/master.zip
