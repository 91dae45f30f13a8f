# SOMOS, version 2. The inner archive and its audio lie on disk together for a while.
folder: somos
archives:
  somos.zip:
    checksum: md5:bdfde4cae256549dfab05d713136e4af
    size: 3971669902
    unpacked_size: 8000000000
    nested: [audios.zip]
    urls:
      - https://zenodo.org/records/7378801/files/somos.zip
