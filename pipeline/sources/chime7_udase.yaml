# The CHiME-7 UDASE evaluation data. No checksum is published; the size is of a mirror's copy.
folder: CHiME-7-UDASE-evaluation-data
archives:
  CHiME-7-UDASE-evaluation-data.zip:
    size: 3491399540
    urls:
      - https://zenodo.org/records/10418311/files/CHiME-7-UDASE-evaluation-data.zip
