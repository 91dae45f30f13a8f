# BVCC, the VoiceMOS 2022 main track, without its Blizzard audio.
folder: BVCC
afterwards: >-
  The archive leaves out the Blizzard audio, whose terms you must accept. Run
  'dvc repro download@bvcc', and 'earmark corpora' then gives the steps. They need 74 GB of disk
archives:
  main.tar.gz:
    checksum: md5:fc880c2a208c3285a47bd9a64f34eb11
    size: 286700000
    urls:
      - https://zenodo.org/records/6572573/files/main.tar.gz
